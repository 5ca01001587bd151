#include "control/keys.h"

#include "base/hex.h"

#include <nettle/sha2.h>

enum { SECRET_BYTES = 32 };

/* A token is 256 random bits, so a slow hash would add nothing. */
static struct slice hash_of(struct slice token, uint8_t digest[SHA256_DIGEST_SIZE])
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, token.size, (const uint8_t *)token.data);
    sha256_digest(&hash, SHA256_DIGEST_SIZE, digest);
    return (struct slice){(const char *)digest, SHA256_DIGEST_SIZE};
}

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
    uint8_t digest[SHA256_DIGEST_SIZE];
    if (token.size == 0)
        return false;
    struct slice value = control_get(control, TABLE_KEYS, hash_of(token, digest));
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

enum key_verdict keys_create(struct control *control, const struct key *key, struct dice *dice,
                             struct undo *undo, struct buffer *token)
{
    if (hash_by_name(control, key->name).size > 0)
        return KEY_NAME_TAKEN;
    if (control_count(control, TABLE_KEYS) >= KEYS_MAX)
        return KEY_TOO_MANY;

    char secret[SECRET_BYTES];
    size_t start = token->size;
    dice_fill(dice, secret, sizeof secret);
    buffer_add(token, SLICE("osk_"));
    hex_write(token, (struct slice){secret, sizeof secret});

    struct buffer value = {0};
    uint8_t digest[SHA256_DIGEST_SIZE];
    pack_text(&value, key->name);
    pack_number(&value, key->scopes);
    pack_number(&value, (uint64_t)key->created_ms);
    control_put(control, TABLE_KEYS, hash_of(slice_after(buffer_slice(token), start), digest),
                buffer_slice(&value), undo);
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
