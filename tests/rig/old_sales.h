/* old_sales.h - what the tests of finished sales share. */
#pragma once

#include "rig/rig.h"

/* "s0", "s1" and so on. It lasts until the test program ends. */
const char *name(int number);

/* Returns how many rows of the store the start read. */
size_t restart(void);

bool is_posted(struct node *which, const char *sale);
size_t sales_in_memory(struct node *which);

/* Defines a free sale with that stock and `terms`, and has buyers "s0" and up take all of it. */
void sell_out(const char *sale, int stock, struct definition terms);

/* A document of that size. */
struct slice picture(size_t bytes);

/* Has enough finish for a bookmark, and deletes it again. */
void earn_bookmark(void);

bool store_mentions(const char *text);

/* Of the entries in that stream: how many, and the position of the last among the store's rows. */
size_t count_entries(uint32_t stream);
size_t last_row_of(uint32_t stream);

/* Hides a row from its stream, and spoils it for a reader of the whole journal. */
void misfile(size_t index);
