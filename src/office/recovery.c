/* recovery.c - stopping when the store fails or loses history, and finding the way back. */
#include "base/log.h"
#include "office/sequencer_state.h"

#include <inttypes.h>

enum { RETRY_MS = 200 };

static void wait_to_retry(struct sequencer *sequencer)
{
    sequencer->retry_ms = journal_steady_ms(sequencer->journal) + RETRY_MS;
}

int64_t sequencer_ms_until_retry(struct sequencer *sequencer)
{
    return sequencer->retry_ms - journal_steady_ms(sequencer->journal);
}

void sequencer_interrupt(struct sequencer *sequencer)
{
    if (sequencer->service == SERVICE_SELLING)
        log_error("sales are stopped for now: %s", sequencer->trouble.message);
    if (sequencer->service != SERVICE_REPLAYING)
        sequencer->service = SERVICE_INTERRUPTED;
    wait_to_retry(sequencer);
}

/* The append that failed may still land. Only an entry of our own in its slot, or finding it there,
 * settles that; and ours also shows that the store can be written again. */
void sequencer_try_store_again(struct sequencer *sequencer)
{
    if (!sequencer_catch_up(sequencer))
        return;
    struct journal_entry empty = {.stream = JOURNAL_CONTROL_STREAM,
                                  .time_ms = sequencer->context.now_ms};
    enum journal_append_result result =
        sequencer_check_clock(sequencer) ? sequencer_append(sequencer, &empty, 1) : JOURNAL_UNKNOWN;
    /* Another node that beats us to the slot settles it just as well. */
    if (result == JOURNAL_UNKNOWN ||
        (result == JOURNAL_CONFLICT && !journal_is_shared(sequencer->journal))) {
        sequencer_interrupt(sequencer);
        return;
    }
    catalog_touch_all(&sequencer->catalog);
    sequencer_read_clock(sequencer);
    catalog_publish(&sequencer->catalog, &sequencer->context);
    sequencer->service = SERVICE_SELLING;
    sequencer->wrote_last_turn = false;
    log_info("sales go on");
}

/* What is in memory may be a history that the journal no longer has. */
static void start_again(struct sequencer *sequencer)
{
    log_info("the journal has been resumed, and is being read again");
    struct board *board = sequencer->catalog.board;
    catalog_close(&sequencer->catalog);
    board_clear(board);
    catalog_open(&sequencer->catalog, board);
    eraser_free(&sequencer->eraser);
    retention_reset(&sequencer->retention);
    tail_free(&sequencer->tail);
    sequencer->outage = (struct outage){0};
    sequencer->head = (struct journal_head){0};
    sequencer->resumes = journal_resumes(sequencer->journal);
    sequencer->has_sought_loss = sequencer->has_skipped_ahead = false;
    sequencer->has_recorded_jump = false;
    sequencer->service = SERVICE_REPLAYING;
    sequencer->retry_ms = 0;
}

static void seek_loss(struct sequencer *sequencer)
{
    struct loss loss;
    if (sequencer->has_sought_loss || !tail_find_loss(&sequencer->tail, sequencer->journal, &loss))
        return;
    sequencer->has_sought_loss = true;
    sequencer->loss.is_unknown = false;
    if (loss.first_entry == 0 && !sequencer->was_missing)
        return;
    buffer_free(&sequencer->loss.entries);
    sequencer->loss = loss;
    if (loss.first_entry == 0)
        return;
    error_set(&sequencer->trouble,
              "the store has lost journal entries %" PRIu64 " to %" PRIu64 "%s, with %" PRIu64
              " changes to orders. GET /v1/lost on the node that logged this lists them",
              loss.first_entry, loss.last_entry, loss.is_whole ? "" : " and perhaps earlier ones",
              loss.order_changes);
    log_error("%s", sequencer->trouble.message);
}

void sequencer_halt(struct sequencer *sequencer)
{
    struct journal *journal = sequencer->journal;
    bool is_ours_alone = !journal_is_shared(journal) || journal_doubt(journal) == DOUBT_NONE;
    if (sequencer->service != SERVICE_HALTED &&
        (sequencer->service != SERVICE_REPLAYING || !is_ours_alone))
        log_error("sales are halted: %s", sequencer->trouble.message);
    /* A damaged entry, or one from a later version, is no reason to stop the other nodes. */
    sequencer->has_given_up = is_ours_alone;
    sequencer->service = SERVICE_HALTED;
    wait_to_retry(sequencer);
    if (is_ours_alone)
        return;
    sequencer->loss.is_unknown = !sequencer->has_sought_loss;
    sequencer_await_resume(sequencer);
}

void sequencer_await_resume(struct sequencer *sequencer)
{
    struct journal *journal = sequencer->journal;
    struct journal_head position = sequencer->head;
    struct error err;
    wait_to_retry(sequencer);
    if (journal_read(journal, &position, 1, NULL, NULL, &err) == JOURNAL_READ_FAILED)
        return;
    /* From one read: by the next, the operator may have resumed the journal. */
    enum journal_doubt doubt = journal_doubt(journal);
    uint64_t resumes = journal_resumes(journal);
    /* Counted now, since the next read may come after a resume, which must then be news. The first
     * resume is `onsale init`'s own, and not an operator's word about any loss. */
    if (doubt == DOUBT_HALTED)
        sequencer->resumes = resumes > 0 ? resumes : 1;
    /* While the journal was missing, all of it was lost. A backup may have brought some back. */
    if (sequencer->was_missing && doubt != DOUBT_MISSING)
        sequencer->has_sought_loss = false;
    seek_loss(sequencer);
    sequencer->was_missing =
        doubt == DOUBT_MISSING || (sequencer->was_missing && !sequencer->has_sought_loss);
    if (doubt == DOUBT_MISSING || doubt == DOUBT_HALTED)
        return;
    /* A node that slept through a halt and its resume must not halt the others afresh. */
    if (doubt != DOUBT_DIVERGED || resumes > sequencer->resumes ||
        journal_resumes(journal) > resumes)
        start_again(sequencer);
    else if (journal_halt(journal, sequencer->trouble.message, &err))
        sequencer->resumes = resumes; /* The loss may have taken resumes with it. */
}
