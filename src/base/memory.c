#include "base/memory.h"

#include "base/log.h"

#include <stdlib.h>

static void *or_abort(void *memory, size_t bytes)
{
    if (memory == NULL) {
        log_error("out of memory: %zu more bytes were needed", bytes);
        abort();
    }
    return memory;
}

void *memory_new(size_t bytes)
{
    return or_abort(malloc(bytes > 0 ? bytes : 1), bytes);
}

void *memory_zeroed(size_t bytes)
{
    return or_abort(calloc(1, bytes > 0 ? bytes : 1), bytes);
}

void *memory_resize(void *memory, size_t bytes)
{
    return or_abort(realloc(memory, bytes > 0 ? bytes : 1), bytes);
}
