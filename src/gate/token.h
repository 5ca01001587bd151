/* token.h - buyers' tokens: JWTs that the shop has signed. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum { TOKEN_BYTES = 8192, TOKEN_SECRET_BYTES_MIN = 32 };

/* A longer buyer is refused. A longer address or payment method counts as absent. */
enum { TOKEN_BUYER_BYTES = 255, TOKEN_ADDRESS_BYTES = 1000, TOKEN_PAYMENT_METHOD_BYTES = 64 };

/* Valid UTF-8, borrowed until the checker's next call. Only `buyer` is never empty. */
struct identity {
    struct slice buyer;
    struct slice address; /* An OpenID Connect address object is turned into lines of text. */
    struct slice payment_method;
};

/* Belongs to one thread. */
struct token_checker;

struct token_checker *token_checker_new(struct slice secret);
void token_checker_free(struct token_checker *checker);

/* NULL if the token is good. Otherwise a fixed sentence that says why not. */
const char *token_check(struct token_checker *checker, struct slice token, int64_t now_ms,
                        struct identity *identity);

/* Adds an HS256 token for `claims`, a JSON object. */
void token_sign(struct buffer *out, struct slice secret, struct slice claims);
