#include "control/roster.h"

static struct unpacker row_of(const struct control *control, uint32_t shard)
{
    char key = (char)shard;
    return (struct unpacker){.rest = control_get(control, TABLE_ROSTER, (struct slice){&key, 1})};
}

static void put_row(struct control *control, uint32_t shard, uint64_t journal_id, uint32_t own,
                    struct undo *undo)
{
    char key = (char)shard;
    struct buffer value = {0};
    pack_word(&value, journal_id);
    pack_number(&value, own);
    control_put(control, TABLE_ROSTER, (struct slice){&key, 1}, buffer_slice(&value), undo);
    buffer_free(&value);
}

uint32_t roster_size(const struct control *control)
{
    return control_count(control, TABLE_ROSTER) + 1;
}

bool roster_find(const struct control *control, uint32_t shard, uint64_t *journal_id)
{
    struct unpacker in = row_of(control, shard);
    *journal_id = unpack_word(&in);
    return !in.failed;
}

void roster_add(struct control *control, uint32_t shard, uint64_t journal_id, struct undo *undo)
{
    put_row(control, shard, journal_id, 0, undo);
}

void roster_join(struct control *control, uint64_t first_id, uint32_t shard, struct undo *undo)
{
    put_row(control, 0, first_id, shard, undo);
    names_become_shard(control, shard, undo);
}

uint32_t roster_own_shard(const struct control *control)
{
    struct unpacker in = row_of(control, 0);
    unpack_word(&in);
    return (uint32_t)unpack_number(&in, SHARDS_MAX - 1);
}

uint32_t homes_find(const struct control *control, struct slice name)
{
    return (uint32_t)(control_get_number(control, TABLE_HOMES, name) % SHARDS_MAX);
}

void homes_assign(struct control *control, struct slice name, uint32_t shard, struct undo *undo)
{
    if (homes_find(control, name) != shard)
        control_put_number(control, TABLE_HOMES, name, shard, undo);
}

uint32_t homes_placed(const struct control *control)
{
    return control_count(control, TABLE_HOMES) + names_last_number(control);
}
