/* eligibility.h - what a token's claims say of its buyer. `claims` may be NULL, for none. */
#pragma once

#include "base/slice.h"

#include <jansson.h>

/* Whether the claim is `value`, or is an array that has it. Whole numbers and booleans are compared
 * as they are spelt. With an empty `value`, whether the claim says yes. */
bool claim_is_met(const json_t *claims, struct slice name, struct slice value);

/* Reads a claim in seconds or milliseconds since 1970, or in RFC 3339. */
bool claim_read_time(const json_t *claims, struct slice name, int64_t *time_ms);
