/* clock.h - carries a waiting room across a correction of the clock. */
#pragma once

#include "sale/room/room.h"

/* Moves every time that admissions, the pace and presence count from. It accepts a NULL room or
 * undo, and looks at every place, which only so rare a change can afford. */
void room_move_times(struct room *room, int64_t later_ms, struct undo *undo);
