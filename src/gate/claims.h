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
const char *claims_read(struct claims *claims, const json_t *object,
                        const struct token_rules *rules, int64_t now_ms, struct identity *identity);

/* A place in a token's decoded payload. */
struct span {
    uint16_t start, size;
};

/* Enough to get a good token's identity again without parsing it. Its times are rounded inwards. */
struct claims_summary {
    uint32_t from_seconds, until_seconds;
    struct span buyer, address, payment_method;
};

/* `object` was parsed from `payload`, and claims_read gave `identity` for it. */
struct claims_summary claims_summarize(const json_t *object, struct slice payload,
                                       const struct identity *identity);

/* False if the summary cannot tell, and claims_read must. `identity` borrows from `payload`. */
bool claims_recall(const struct claims_summary *summary, struct slice payload, int64_t now_ms,
                   struct identity *identity);
