/* listing.h - a page of sales or of orders. One that needs a long search makes several trips to the
 * office, so that it never holds up a turn. */
#pragma once

#include "api/core/call.h"

enum { LOOKS_PER_WORK = 16 };

#define LIST_ENDED UINT64_MAX

/* A place among sales is a sale's number. One among orders has an order's number below that. */
enum { SALE_CURSOR_BITS = 0, ORDER_CURSOR_BITS = 32 };

/* Reads `limit` and `after`, and refuses any parameter that is not among `parameters`. */
struct api_call *listing_start(const struct http_request *request, const char *const *parameters,
                               bool (*goes_on)(struct api_call *), unsigned cursor_bits,
                               struct field_errors *errors);

/* For `decide`: whether a trip that has looked at this many may go on, and the start of a row. */
bool listing_has_room(const struct api_call *call, size_t looks);
void listing_start_row(struct api_call *call);

/* For `goes_on`: keeps the trip's rows. After the last, writes the page with them under `name`. */
bool listing_gather(struct api_call *call, const char *name, unsigned cursor_bits);
