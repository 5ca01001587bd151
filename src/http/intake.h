/* intake.h - turns a connection's bytes into a call of a handler, or a refusal. */
#pragma once

#include "http/connection.h"

/* Deals with at most one request, from the backlog and then `fresh`, which it may change. Moves the
 * connection to STAGE_HANDLING if there is one to answer, and leaves the rest in the backlog. */
void http_intake_run(struct http_connection *connection, char *fresh, size_t fresh_bytes);

/* Refuses the request that is part way through. */
void http_intake_give_up(struct http_connection *connection, const struct http_fault *fault);

void http_intake_forget(struct http_connection *connection);
