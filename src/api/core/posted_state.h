/* posted_state.h - a sale's posted state, for a request that is answered on the loop. One that is
 * not on the board is asked for at the office: it may be long finished, or just made by another
 * node. */
#pragma once

#include "http/request.h"
#include "sale/state.h"

/* Both arguments are borrowed. */
typedef void state_answer(const struct http_request *request, const struct sale_state *state);

/* Calls `at_once`, or `later` with a copy of the request's parameters and headers, or refuses. */
void answer_from_state(const struct http_request *request, state_answer *at_once,
                       state_answer *later);
