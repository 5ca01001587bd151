/* rng.h - random numbers from a seed: the same again for whoever has the seed, and unguessable to
 * anyone else (AES-256 in counter mode). Belongs to one thread. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { RNG_SEED_BYTES = 32 };

struct rng;

/* With no seed, takes one from the system. */
struct rng *rng_new(const uint8_t *seed);
void rng_free(struct rng *rng);

uint64_t rng_word(struct rng *rng);
void rng_fill(struct rng *rng, char *bytes, size_t count);
