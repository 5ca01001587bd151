#include "control/keys.h"

#include "base/hex.h"
#include "base/sha256.h"

enum { SECRET_BYTES = 32 }; /* So many random bits that a slow hash would add nothing. */

static struct key unpack_key(struct slice value)
{
    struct unpacker in = {.rest = value};
    struct key key = {.name = unpack_text(&in, SIZE_MAX)};
    key.scopes = (unsigned)unpack_number(&in, SCOPES_ALL);
    key.created_ms = (int64_t)unpack_number(&in, INT64_MAX);
    return key;
}

bool keys_find_by_token(const struct control *control, struct slice token, struct key *key)
{
    struct sha256 hash = sha256_of(token);
    struct slice value = control_get(control, TABLE_KEYS, sha256_slice(&hash));
    *key = unpack_key(value);
    return value.size > 0;
}

struct key keys_at(const struct control *control, uint32_t position)
{
    return unpack_key(control_row_at(control, TABLE_KEYS, position).value);
}

/* Empty if no key has the name. */
static struct slice hash_by_name(const struct control *control, struct slice name)
{
    for (uint32_t i = 0; i < control_count(control, TABLE_KEYS); i++)
        if (slice_equal(keys_at(control, i).name, name))
            return control_row_at(control, TABLE_KEYS, i).key;
    return (struct slice){0};
}

enum key_verdict keys_create(struct control *control, const struct key *key, struct rng *rng,
                             struct undo *undo, struct buffer *token)
{
    if (hash_by_name(control, key->name).size > 0)
        return KEY_NAME_TAKEN;
    if (control_count(control, TABLE_KEYS) >= KEYS_MAX)
        return KEY_TOO_MANY;

    char secret[SECRET_BYTES];
    size_t start = token->size;
    rng_fill(rng, secret, sizeof secret);
    buffer_add(token, KEY_PREFIX);
    hex_write(token, (struct slice){secret, sizeof secret});

    struct buffer value = {0};
    struct sha256 hash = sha256_of(slice_after(buffer_slice(token), start));
    pack_text(&value, key->name);
    pack_number(&value, key->scopes);
    pack_number(&value, (uint64_t)key->created_ms);
    control_put(control, TABLE_KEYS, sha256_slice(&hash), buffer_slice(&value), undo);
    buffer_free(&value);
    return KEY_CREATED;
}

bool keys_revoke(struct control *control, struct slice name, struct undo *undo)
{
    struct slice hash = hash_by_name(control, name);
    if (hash.size > 0)
        control_put(control, TABLE_KEYS, hash, (struct slice){0}, undo);
    return hash.size > 0;
}
