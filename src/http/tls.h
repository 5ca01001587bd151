/* tls.h - one connection's TLS, as a conversion between bytes. It never touches the socket, so a
 * connection reads and sends in the same way with it and without. Only on its loop's thread. */
#pragma once

#include "base/buffer.h"

struct http_certificate;
struct tls;

struct tls *tls_new(struct http_certificate *certificate);
void tls_free(struct tls *tls); /* Accepts NULL. */

enum tls_state { TLS_HANDSHAKING, TLS_OPEN, TLS_CLOSED, TLS_FAILED };

/* Takes all the bytes that have come. Adds what they hold to `plain`, and to `reply` whatever the
 * protocol must send in return. Only while handshaking can it take long. */
enum tls_state tls_receive(struct tls *tls, struct slice bytes, struct buffer *plain,
                           struct buffer *reply);

/* Whether what it has received ends part of the way through a record. */
bool tls_awaits_more(const struct tls *tls);

/* Once it is open. Each adds the records to send. The first is false if it cannot. */
bool tls_encrypt(struct tls *tls, struct slice plain, struct buffer *records);
void tls_close(struct tls *tls, struct buffer *records);
