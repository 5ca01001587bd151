/* bookmark.h - what spares a start the finished sales: a control row that lists the sales that were
 * unfinished at some entry. A start reads the control stream from its last snapshot, then those
 * sales' own streams, and then all that follows the bookmark. Its steps are declared in archive.h.
 */
#pragma once

#include "office/catalog.h"

/* Records a bookmark at `head`, if it `is_needed` or enough has finished since the last. Call it at
 * the start of a turn. */
void bookmark_write(struct catalog *catalog, struct journal_head head, bool is_needed,
                    struct undo *undo);
