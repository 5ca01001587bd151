/* shop.h - reads the feed of events as a sink does, and requires that it is the model's news: all
 * of it, in order, and under the same ids however often it is read. */
#pragma once

#include <stdbool.h>

void shop_start(void);
void shop_stop(void);

/* Reads some events. Now and then it crashes, and goes back to the cursor that it had saved. */
void shop_read_some(void);
void shop_read_all(void);

/* Asks a node to save its cursor. False if that is saved already. */
bool shop_save_cursor(void);

/* Whether the journal still holds anything that was deleted or erased. */
bool shop_finds_remains(void);
