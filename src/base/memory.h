/* memory.h - allocation that never returns NULL. Release it with free().
 *
 * Everything that grows has a ceiling of its own. If the machine runs out all the same, the process
 * aborts: all that it has acknowledged is in the journal. */
#pragma once

#include <stddef.h>

enum { CACHE_LINE_BYTES = 64 };

void *memory_new(size_t bytes) __attribute__((malloc, returns_nonnull));
void *memory_zeroed(size_t bytes) __attribute__((malloc, returns_nonnull));
void *memory_resize(void *memory, size_t bytes) __attribute__((returns_nonnull));
