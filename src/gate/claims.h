/* claims.h - what a token says, once its signature is known to be good. */
#pragma once

#include "gate/token.h"

#include <jansson.h>

/* Holds the text of an identity. Zeroed, it is ready. */
struct claims {
    struct buffer buyer, address, payment_method;
};

void claims_free(struct claims *claims);

/* NULL, or why the token is no good. `identity` borrows from `claims`. */
const char *claims_read(struct claims *claims, const json_t *object, int64_t now_ms,
                        struct identity *identity);
