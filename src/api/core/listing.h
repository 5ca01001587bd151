/* listing.h - a page of a list. The office copies its rows into the call, and the loop writes
 * them. One that needs a long search makes several trips, so that it never holds up a turn. */
#pragma once

#include "api/core/call.h"

enum { LOOKS_PER_WORK = 16 };

#define LIST_ENDED UINT64_MAX

/* A cursor among sales is a sale's number. One among orders has an order's number below that. */
enum { SALE_CURSOR_BITS = 0, ORDER_CURSOR_BITS = 32 };

struct list_type {
    const char *name; /* Of the array in the reply. */
    size_t row_bytes;
    reply_writer *write_row;
    const char *const *parameters; /* All that its query may have. NULL for `limit` and `after`. */
};

/* The start of the call's state. */
struct listing {
    const struct list_type *type;
    struct buffer *rows;
    uint64_t limit;
    uint64_t next; /* The cursor that `after` gave, as the search has moved it. Or LIST_ENDED. */
};

/* Attaches `state_bytes`, which start with a listing, and returns them. */
void *listing_attach(struct api_call *call, const struct list_type *type, size_t state_bytes);

/* Reads `limit`, and `after` if it is there, and refuses any parameter that the list lacks. */
void listing_read_query(struct listing *listing, const struct http_request *request,
                        uint64_t least_cursor, uint64_t most_cursor, struct field_errors *errors);

/* The same for sales or orders. A search of all the sales is sent to the shard of its cursor. */
void listing_read_search(struct api_call *call, const struct http_request *request,
                         unsigned cursor_bits, struct field_errors *errors);

/* Whether a trip that has looked at this many may go on. */
bool listing_has_room(const struct listing *listing, size_t looks);

/* The row borrows nothing but from the call. */
void listing_add(struct listing *listing, struct turn *turn, const void *row);

/* Each adds members to an open object: the array, and then also `next`. */
void listing_put_rows(struct buffer *out, const struct listing *listing);
void listing_put_page(struct buffer *out, const struct listing *listing);

struct next listing_reply(const struct listing *listing);

/* Ends a trip of a search: another, on this shard or the next, or else the reply. */
struct next listing_search_on(struct api_call *call, unsigned cursor_bits);
