#include "office/cluster/tail.h"

#include "control/names.h"
#include "sale/fact.h"

void tail_free(struct tail *tail)
{
    buffer_free(&tail->older);
    buffer_free(&tail->newer);
    *tail = (struct tail){0};
}

void tail_start(struct tail *tail, struct journal_head position)
{
    tail->start = tail->newer_start = tail->end = position;
}

void tail_add(struct tail *tail, const struct journal_entry *entry)
{
    if (tail->newer.size >= TAIL_BYTES) {
        struct buffer spare = tail->older;
        tail->older = tail->newer;
        tail->newer = (struct buffer){spare.data, 0, spare.capacity};
        tail->start = tail->newer_start;
        tail->newer_start = tail->end;
    }
    pack_number(&tail->newer, entry->head.number);
    pack_word(&tail->newer, entry->head.checksum);
    pack_number(&tail->newer, entry->stream);
    pack_number(&tail->newer, (uint64_t)entry->time_ms);
    pack_text(&tail->newer, entry->body);
    tail->end = entry->head;
}

bool loss_next(struct slice *entries, struct journal_entry *entry)
{
    struct unpacker in = {.rest = *entries};
    entry->head.number = unpack_number(&in, UINT64_MAX);
    entry->head.checksum = unpack_word(&in);
    entry->stream = (uint32_t)unpack_number(&in, UINT32_MAX);
    entry->time_ms = (int64_t)unpack_number(&in, INT64_MAX);
    entry->body = unpack_text(&in, SIZE_MAX);
    *entries = in.rest;
    return !in.failed;
}

static bool pass_if_same(void *context, const struct journal_entry *stored, struct error *err)
{
    struct slice *unmatched = context;
    struct slice rest = *unmatched;
    struct journal_entry ours;
    if (!loss_next(&rest, &ours) || ours.head.checksum != stored->head.checksum)
        return error_set(err, "the histories part here");
    *unmatched = rest;
    return true;
}

static void count_loss(struct loss *loss)
{
    struct journal_entry entry;
    for (struct slice rest = buffer_slice(&loss->entries); loss_next(&rest, &entry);) {
        loss->first_entry = loss->first_entry != 0 ? loss->first_entry : entry.head.number;
        loss->last_entry = entry.head.number;
        struct unpacker in = {.rest = entry.body};
        for (struct fact fact; stream_is_sale(entry.stream) && fact_next(&in, entry.stream, &fact);)
            loss->order_changes += fact_has_order(fact.type);
    }
}

bool tail_find_loss(const struct tail *tail, struct journal *journal, struct loss *loss)
{
    struct buffer all = {0};
    buffer_add(&all, buffer_slice(&tail->older));
    buffer_add(&all, buffer_slice(&tail->newer));
    struct slice unmatched = buffer_slice(&all);
    struct journal_head position = tail->start;
    struct error err;
    enum journal_read_result result =
        journal_read(journal, &position, SIZE_MAX, pass_if_same, &unmatched, &err);

    *loss = (struct loss){.is_whole = position.number > tail->start.number ||
                                      position.number == 0 || result == JOURNAL_READ_END};
    if (result != JOURNAL_READ_FAILED && unmatched.size > 0)
        buffer_add(&loss->entries, unmatched);
    buffer_free(&all);
    count_loss(loss);
    return result != JOURNAL_READ_FAILED;
}
