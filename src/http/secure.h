/* secure.h - what a connection does besides when its port speaks TLS.
 *
 * A handshake costs as much CPU as fifty orders. So handshakes wait in line, and get only a part of
 * each pass of the loop, after the requests and replies of those who are connected. */
#pragma once

#include "http/connection.h"

static inline bool http_secure_is_handshaking(const struct http_connection *connection)
{
    return connection->stage == STAGE_HANDSHAKING || connection->stage == STAGE_HANDSHAKE_DUE;
}

/* Its client has sent something. */
void http_secure_queue_handshake(struct http_connection *connection);

/* Takes the steps that wait, for a bounded time. */
void http_secure_shake_hands(struct http_pool *pool);

/* For a drain: nobody who has yet to connect has begun a request. */
void http_secure_end_handshakes(struct http_pool *pool);

/* True if it has left some of a request in the pool's `plain`. It may end the connection. */
bool http_secure_decrypt(struct http_connection *connection, struct slice bytes);

/* The records are borrowed until the pool's next. A failure breaks the connection. */
struct slice http_secure_encrypt(struct http_connection *connection, struct slice head,
                                 struct slice body);

/* Frees its TLS, if it has any. If it `is_whole`, the client is told that nothing was cut off. */
void http_secure_end(struct http_connection *connection, bool is_whole);
