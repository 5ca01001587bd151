/* shape_cache.h - parses JSON texts that mostly look alike, such as one shop's tokens.
 *
 * A text that differs from a recent one only in its strings' and whole numbers' values is poured
 * into that one's tree, at a fraction of the cost. Jansson judges everything else, so the result is
 * always that of json_loadb with JSON_REJECT_DUPLICATES. Belongs to one thread. */
#pragma once

#include "base/buffer.h"

#include <jansson.h>

enum { SHAPES_KEPT = 4 };

struct json_shape {
    struct buffer text;
    json_t *tree;
    struct buffer holes;
};

/* Zeroed, it is ready. */
struct shape_cache {
    struct json_shape shapes[SHAPES_KEPT];
    size_t oldest;
};

void shape_cache_free(struct shape_cache *shapes);

/* The tree is borrowed until the next call, and must not be changed. If the text is not JSON,
 * returns NULL and sets `error`, which may be NULL. */
json_t *shape_cache_parse(struct shape_cache *shapes, struct slice text, json_error_t *error);
