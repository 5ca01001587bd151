/* key_json.h - admin keys as the API takes and shows them. */
#pragma once

#include "base/arena.h"
#include "control/keys.h"
#include "wire/mistakes.h"

bool key_read(struct slice text, struct key *key, struct arena *texts, struct mistakes *mistakes);

/* `token` is empty except when the key is new. */
void key_write_json(struct buffer *out, const struct key *key, struct slice token);
