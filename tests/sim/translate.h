/* translate.h - between the simulator's plain numbers and the structures of src/. */
#pragma once

#include "request.h"
#include "sale/state.h"

struct text {
    char bytes[12];
};

/* A letter and then the number, kept in `room`. */
struct slice text_of(struct text *room, char letter, int number);

/* The same, but empty for 0. */
struct slice optional_text_of(struct text *room, char letter, int number);

/* The caller releases it. */
const struct definition *definition_of(const struct terms *terms);

struct ticket ticket_of(const struct order *order);
/* The one thing that the model takes on trust. Other tests check the draw. */
void ranks_of(const struct seed *seed, int count, int ranks[PLACES_MAX]);

struct change change_of(const struct fact *fact, uint32_t sale, int64_t time_ms);
void counts_of(const struct stock *stock, struct stock_count counts[ITEMS]);

/* Turns a bit for each of the simulator's presales into one for each of the definition's. */
unsigned invitations_of(const struct definition *definition, unsigned invitations);
