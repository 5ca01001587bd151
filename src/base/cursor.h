/* cursor.h - a position among the events of a journal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Zeroed, it is the position before the first event. The checksums name a history, so a cursor from
 * a journal that has been lost is never taken for a position in another. */
struct cursor {
    uint64_t entry; /* All entries up to this one have been passed, */
    uint64_t checksum;
    uint32_t events;        /* and this many events of the next, */
    uint64_t next_checksum; /* whose checksum this is, unless `events` is 0. */
};

/* These ignore the checksums, so they also take a cursor that has none. */
static inline bool cursor_is_before(struct cursor a, struct cursor b)
{
    return a.entry != b.entry ? a.entry < b.entry : a.events < b.events;
}

static inline bool cursor_is_at(struct cursor a, struct cursor b)
{
    return a.entry == b.entry && a.events == b.events;
}

/* For qsort, of cursors or of structs that start with one. */
static inline int cursor_compare(const void *a, const void *b)
{
    const struct cursor *first = a;
    const struct cursor *second = b;
    return cursor_is_before(*second, *first) - cursor_is_before(*first, *second);
}
