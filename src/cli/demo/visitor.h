/* visitor.h - a connection to the buyers' port that stays open between requests, as a browser's
 * does. Belongs to one thread. */
#pragma once

#include <jansson.h>

struct visitor;

struct visitor *visitor_new(void);
void visitor_free(struct visitor *visitor);

/* `status` is 0 if nothing answered. The caller releases `body`, which is NULL if it was not JSON.
 */
struct visitor_reply {
    long status;
    json_t *body;
};

/* Both block. */
struct visitor_reply visitor_get(struct visitor *visitor, const char *url);
struct visitor_reply visitor_order(struct visitor *visitor, const char *url, const char *token,
                                   const char *basket);
