/* rewrite.h - records every control row again, a bounded part at a time, while the tables go on
 * changing. The facts from the first step to the last are then enough to rebuild the tables: each
 * row is among them because it was rewritten, or because it was changed. */
#pragma once

#include "control/control.h"

/* Zeroed, it is at the beginning. To take a step back, restore a copy from before it. */
struct rewrite {
    struct rewrite_progress {
        uint32_t rows;
        uint32_t moves;
        bool is_done;
    } tables[TABLE_COUNT];
};

/* Records about `table_bytes` of each table, so a small one is done at once. True after the last.
 */
bool rewrite_step(struct rewrite *rewrite, struct control *control, size_t table_bytes);

/* Stops noting which rows move. Call it between rewrites, once no step can be taken back. */
void rewrite_end(struct control *control);
