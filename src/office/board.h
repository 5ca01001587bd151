/* board.h - where each sale stood when it last changed durably. The office posts; any thread reads,
 * so that pages and the state never wait for a turn. */
#pragma once

#include "sale/standing.h"

struct board;

struct board *board_new(void);
void board_free(struct board *board);

/* Posts a copy of `standing`. NULL takes the sale's notice down. */
void board_post(struct board *board, struct slice name, const struct standing *standing);

/* A notice that never changes, or NULL if there is no such sale. Release it once. */
const struct standing *board_read(struct board *board, struct slice name);
void board_release(const struct standing *standing);
