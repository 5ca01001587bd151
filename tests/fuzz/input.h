/* input.h - how a target is called, and the marks that its input may hold. */
#pragma once

#include "base/buffer.h"

/* Each target has this. It aborts on a finding. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { INPUT_BYTES = 100 * 1000 };

/* A copy in which each <<COUNT*TEXT>> is TEXT so many times, so that a small file can reach a
 * limit. It is cut at INPUT_BYTES, and has no spare room to hide a read past its end. */
struct buffer input_expand(const uint8_t *data, size_t size);

/* Takes off a copy, likewise exact, of what comes before the next line of two hyphens. */
struct buffer input_next_part(struct slice *rest);
