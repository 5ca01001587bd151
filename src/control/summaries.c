#include "control/summaries.h"

static struct slice key_of(uint32_t *room, uint32_t sale)
{
    *room = htole32(sale);
    return (struct slice){(const char *)room, sizeof *room};
}

struct summary_location summaries_find(const struct control *control, uint32_t sale)
{
    uint32_t room = 0;
    struct unpacker in = {.rest = control_get(control, TABLE_SUMMARIES, key_of(&room, sale))};
    uint64_t entry = unpack_number(&in, INT64_MAX);
    return (struct summary_location){entry, unpack_number(&in, INT64_MAX)};
}

void summaries_note(struct control *control, uint32_t sale, struct summary_location location,
                    struct undo *undo)
{
    uint32_t room = 0;
    struct slice key = key_of(&room, sale);
    struct buffer value = {0};
    if (location.entry != 0) {
        pack_number(&value, location.entry);
        pack_number(&value, location.last_entry);
    }
    if (value.size > 0 || control_get(control, TABLE_SUMMARIES, key).size > 0)
        control_put(control, TABLE_SUMMARIES, key, buffer_slice(&value), undo);
    buffer_free(&value);
}
