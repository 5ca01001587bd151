/* caller.h - a connection to the buyers' port that stays open between requests, as a browser's
 * does. Belongs to one thread. */
#pragma once

#include <jansson.h>

struct caller;

struct caller *caller_new(void);
void caller_free(struct caller *caller);

/* `status` is 0 if nothing answered. The caller releases `body`, which is NULL if it was not JSON.
 */
struct caller_reply {
    long status;
    json_t *body;
};

/* Both block. */
struct caller_reply caller_get(struct caller *caller, const char *url);
struct caller_reply caller_order(struct caller *caller, const char *url, const char *token,
                                 const char *basket);
