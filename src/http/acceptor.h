/* acceptor.h - accepts a listener's connections, and when it is full, evicts an idle one or turns
 * the new one away. One loop keeps the acceptor for all, so that a new connection wakes only it and
 * the loop that is dealt the connection. */
#pragma once

#include "http/connection.h"
#include "http/listener.h"

struct http_acceptor;

/* Borrows the loop's `pool` until it is shut. */
struct http_acceptor *http_acceptor_open(struct http_listener *listener, struct http_pool *pool);

/* Call it several times a second. */
void http_acceptor_tick(struct http_acceptor *acceptor);

/* Takes in those who are waiting, has the kernel refuse the rest, and frees the acceptor. */
void http_acceptor_shut(struct http_acceptor *acceptor);
