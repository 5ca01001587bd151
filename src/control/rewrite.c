#include "control/rewrite.h"

/* A removal moves the last row forward, perhaps to a position that has been passed. */
static bool next_position(struct rewrite_progress *progress, const struct row_table *rows,
                          uint32_t *position)
{
    const uint32_t *moved = (const void *)rows->moved.data;
    while (progress->moves < rows->moved.size / sizeof *moved)
        if ((*position = moved[progress->moves++]) < rows->rows.count)
            return true;
    if (progress->rows >= rows->rows.count)
        return false;
    *position = progress->rows++;
    return true;
}

static void rewrite_table(struct rewrite_progress *progress, struct control *control,
                          enum control_table table, size_t most_bytes)
{
    size_t end = control->unwritten.size + most_bytes;
    while (!progress->is_done && control->unwritten.size < end) {
        uint32_t position = 0;
        progress->is_done = !next_position(progress, &control->tables[table], &position);
        if (progress->is_done)
            break;
        struct control_row row = control_row_at(control, table, position);
        control_record(control, table, row.key, row.value);
    }
    control->tables[table].passed = progress->rows;
}

bool rewrite_step(struct rewrite *rewrite, struct control *control, size_t table_bytes)
{
    bool is_done = true;
    for (enum control_table table = 0; table < TABLE_COUNT; table++) {
        rewrite_table(&rewrite->tables[table], control, table, table_bytes);
        is_done &= rewrite->tables[table].is_done;
    }
    return is_done;
}

void rewrite_end(struct control *control)
{
    for (size_t table = 0; table < TABLE_COUNT; table++) {
        control->tables[table].passed = 0;
        buffer_free(&control->tables[table].moved);
    }
}
