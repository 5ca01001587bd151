/* continuation.h - what a command has got done, when its work takes several trips to the office.
 *
 * A turn may be taken back and decided again, or may fail. So the sender saves the state before
 * each trip, and every decision starts by restoring it. A decision then changes it freely. */
#pragma once

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Zeroed, it has no state, and saving and restoring do nothing. */
struct continuation {
    void *state; /* The saved copy follows it. */
    size_t bytes;
};

/* Returns the state, zeroed. It never moves. */
static inline void *continuation_start(struct continuation *continuation, size_t bytes)
{
    *continuation = (struct continuation){memory_zeroed(2 * bytes), bytes};
    return continuation->state;
}

static inline void continuation_save(const struct continuation *continuation)
{
    char *state = continuation->state;
    if (state != NULL)
        memcpy(state + continuation->bytes, state, continuation->bytes);
}

static inline void continuation_restore(const struct continuation *continuation)
{
    char *state = continuation->state;
    if (state != NULL)
        memcpy(state, state + continuation->bytes, continuation->bytes);
}

static inline void continuation_end(struct continuation *continuation)
{
    free(continuation->state);
    continuation->state = NULL;
}
