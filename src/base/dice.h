/* dice.h - random numbers from a seed: the same again for whoever has the seed, and unguessable to
 * anyone else (AES-256 in counter mode). Belongs to one thread. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { DICE_SEED_BYTES = 32 };

struct dice;

/* With no seed, takes one from the system. */
struct dice *dice_new(const uint8_t *seed);
void dice_free(struct dice *dice);

uint64_t dice_roll(struct dice *dice);
void dice_fill(struct dice *dice, char *bytes, size_t count);
