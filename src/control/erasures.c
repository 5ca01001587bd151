#include "control/erasures.h"

#include "base/sha256.h"

static struct slice key_of(uint64_t *room, uint32_t sale, uint32_t order)
{
    *room = htole64((uint64_t)sale << 32 | order);
    return (struct slice){(const char *)room, sizeof *room};
}

static uint64_t word_in(struct slice bytes)
{
    return unpack_word(&(struct unpacker){.rest = bytes});
}

static uint64_t number_in(struct slice bytes)
{
    return unpack_number(&(struct unpacker){.rest = bytes}, UINT64_MAX);
}

void erasures_note(struct control *control, struct erasure erasure, struct undo *undo)
{
    uint64_t room = 0;
    control_put_number(control, TABLE_ERASURES, key_of(&room, erasure.sale, erasure.order),
                       erasure.version, undo);
}

struct erasure erasures_at(const struct control *control, uint32_t position)
{
    struct control_row row = control_row_at(control, TABLE_ERASURES, position);
    uint64_t key = word_in(row.key);
    return (struct erasure){(uint32_t)(key >> 32), (uint32_t)key, (uint32_t)number_in(row.value)};
}

uint32_t erasures_find(const struct control *control, uint32_t sale, uint32_t order)
{
    uint64_t room = 0;
    return (uint32_t)control_get_number(control, TABLE_ERASURES, key_of(&room, sale, order));
}

void deletions_note(struct control *control, struct deletion deletion, struct undo *undo)
{
    uint64_t room = 0;
    control_put_number(control, TABLE_DELETIONS, key_of(&room, deletion.sale, 0), deletion.entry,
                       undo);
}

bool deletions_has(const struct control *control, uint32_t sale)
{
    uint64_t room = 0;
    return control_get_number(control, TABLE_DELETIONS, key_of(&room, sale, 0)) != 0;
}

struct deletion deletions_at(const struct control *control, uint32_t position)
{
    struct control_row row = control_row_at(control, TABLE_DELETIONS, position);
    return (struct deletion){(uint32_t)(word_in(row.key) >> 32), number_in(row.value)};
}

static uint64_t least_first_number(const struct control *control, enum control_table table)
{
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < control_count(control, table); i++) {
        uint64_t number = number_in(control_row_at(control, table, i).value);
        least = number < least ? number : least;
    }
    return least;
}

uint64_t sinks_passed_entry(const struct control *control)
{
    uint64_t cursors = least_first_number(control, TABLE_SINK_CURSORS);
    uint64_t failures = least_first_number(control, TABLE_SINK_FAILURES);
    return cursors < failures ? cursors : failures;
}

struct erasure erasure_of_buyer(uint32_t sale, struct slice buyer)
{
    const uint32_t no_real_number = 1U << 31;
    struct sha256 hash = sha256_of(buyer);
    uint64_t word = word_in(sha256_slice(&hash));
    return (struct erasure){sale, (uint32_t)word | no_real_number,
                            (uint32_t)(word >> 32) | no_real_number};
}
