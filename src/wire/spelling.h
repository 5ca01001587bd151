/* spelling.h - which of our words a person meant. */
#pragma once

#include "base/slice.h"

#define SPELLING_FAR SIZE_MAX

/* Letter case, `_`, `-` and spaces make no difference: opens_at, Opens-At and opensAt all match. */
bool spelling_matches(struct slice written, const char *word);

/* Lower is nearer. SPELLING_FAR if `word` is not worth suggesting. */
size_t spelling_distance(struct slice written, const char *word);
