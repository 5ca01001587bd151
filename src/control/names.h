/* names.h - which sale a name means. Numbers start at 1 and are never used twice, so an order's id
 * cannot come to mean an order of a later sale with the same name. */
#pragma once

#include "control/control.h"

enum { SALES_MAX = 1000 * 1000 * 1000 }; /* Ever, in one journal. */

/* 0 if no sale has the name. */
uint32_t names_find(const struct control *control, struct slice name);

/* Gives the name, which is free, to the next number. 0 if they have run out. */
uint32_t names_assign(struct control *control, struct slice name, struct undo *undo);

void names_release(struct control *control, struct slice name, struct undo *undo);

/* The highest number given so far. */
uint32_t names_last_number(const struct control *control);
