/* key_set.h - the usable keys of a JSON Web Key Set. A set never changes, so threads share it. */
#pragma once

#include "base/error.h"
#include "gate/public_key.h"

#include <stdatomic.h>

enum { KEY_SET_BYTES = 1024 * 1024, KEY_SET_KEYS_MAX = 100 };

struct key_set {
    atomic_size_t shares;
    uint32_t last_serial;
    size_t count;
    struct public_key keys[KEY_SET_KEYS_MAX];
};

/* Returns a share, or NULL. Logs each key that it skips. A key that is also in `earlier`, which may
 * be NULL, keeps its serial; any other gets one that no earlier set has used. None is 0. */
struct key_set *key_set_read(struct slice text, const struct key_set *earlier, struct error *err);

/* Both accept NULL. */
struct key_set *key_set_share(struct key_set *set);
void key_set_release(struct key_set *set);

bool key_set_has_serial(const struct key_set *set, uint32_t serial);
