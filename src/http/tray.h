/* tray.h - bytes from, or for, several connections, which wait a moment to be dealt with together.
 *
 * A run of reads, then of handlers, then of sends keeps each in the CPU's caches. That is a
 * twentieth faster than taking turns between the kernel's code and ours. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { TRAY_ITEMS = 64, TRAY_ITEM_BYTES = 16384, TRAY_BYTES = 5 * TRAY_ITEM_BYTES };

struct http_connection;

/* Zeroed, it is empty. */
struct http_tray {
    size_t count;
    size_t used_bytes;
    struct http_connection *connections[TRAY_ITEMS];
    size_t sizes[TRAY_ITEMS];
    char bytes[TRAY_BYTES];
};

/* Must not add to the tray that is being cleared. */
typedef void http_tray_taker(struct http_connection *connection, char *bytes, size_t size);

static inline void http_tray_clear(struct http_tray *tray, http_tray_taker *take)
{
    char *bytes = tray->bytes;
    for (size_t i = 0; i < tray->count; bytes += tray->sizes[i++])
        take(tray->connections[i], bytes, tray->sizes[i]);
    tray->count = tray->used_bytes = 0;
}

/* Room for TRAY_ITEM_BYTES, made by clearing the tray if need be. */
static inline char *http_tray_room(struct http_tray *tray, http_tray_taker *take)
{
    if (tray->count == TRAY_ITEMS || tray->used_bytes > TRAY_BYTES - TRAY_ITEM_BYTES)
        http_tray_clear(tray, take);
    return tray->bytes + tray->used_bytes;
}

/* Keeps what has been put in the room. */
static inline void http_tray_add(struct http_tray *tray, struct http_connection *connection,
                                 size_t size)
{
    tray->connections[tray->count] = connection;
    tray->sizes[tray->count++] = size;
    tray->used_bytes += size;
}
