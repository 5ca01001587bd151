/* chance.h - the one source of every choice that a run makes.
 *
 * C leaves the order of arguments and initialisers open, so roll at most once in a statement, or a
 * seed would mean another run under another compiler. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void chance_start(uint64_t seed);
uint64_t chance_word(void);

int below(int64_t count);
int64_t between(int64_t least, int64_t most);
bool one_in(int count); /* Never, for 0. */

/* A position in `weights`, of which at least one is above 0. */
int weighted(const int *weights, int count);
