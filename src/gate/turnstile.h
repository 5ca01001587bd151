/* turnstile.h - asks Cloudflare's siteverify about a widget's token, without blocking its loop. */
#pragma once

#include "base/slice.h"

#include <uv.h>

enum { TURNSTILE_TOKEN_BYTES = 2048 };

enum turnstile_verdict { TURNSTILE_REFUSED, TURNSTILE_UNAVAILABLE, TURNSTILE_PASSED };

typedef void turnstile_callback(void *context, enum turnstile_verdict verdict);

struct turnstile;

/* Whether ONSALE_TURNSTILE_SECRET is set. Any thread. */
bool turnstile_has_secret(void);

struct turnstile *turnstile_new(uv_loop_t *loop);
void turnstile_close(struct turnstile *turnstile); /* Once no call is out. Frees it. */

/* Both texts are valid UTF-8, and must last until `done` is called. */
struct turnstile_question {
    struct slice token;
    struct slice cdata; /* The token passes only if it was issued for this. */
    bool is_rehearsal;  /* Then Cloudflare's test keys work, although they know of no `cdata`. */
    turnstile_callback *done;
    void *context;
};

/* Calls `done` on the loop exactly once, and perhaps before this returns. */
void turnstile_verify(struct turnstile *turnstile, const struct turnstile_question *question);
