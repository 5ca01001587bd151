#include "gate/challenge.h"

#include "base/base64.h"
#include "base/check.h"
#include "base/sha256.h"
#include "gate/base64url.h"

#include <endian.h>
#include <nettle/hmac.h>
#include <nettle/sha2.h>

enum { EXPIRY_BYTES = 5, TAG_BYTES = 12 };

/* Short enough that a challenge and its solution fit one block of SHA-256. */
struct slip {
    uint8_t expiry_seconds[EXPIRY_BYTES]; /* Big-endian. */
    char nonce[SLIP_NONCE_BYTES];
    char tag[TAG_BYTES];
};

_Static_assert(sizeof(struct slip) * 4 == (size_t)SLIP_TEXT_BYTES * 3,
               "with no spare bits, a slip has only one spelling");

static void sign(const struct slip *slip, const struct slip_terms *terms, char tag[TAG_BYTES])
{
    uint32_t kind = terms->kind | (uint32_t)terms->is_rehearsal << 8;
    const uint32_t numbers[] = {
        htobe32(kind),        htobe32(terms->sale_number),
        htobe32(terms->uses), htobe32(terms->challenge_type),
        htobe32(terms->bits), htobe32((uint32_t)terms->sale_name.size),
    };
    struct hmac_sha256_ctx mac;
    hmac_sha256_set_key(&mac, terms->secret.size, (const uint8_t *)terms->secret.data);
    hmac_sha256_update(&mac, sizeof numbers, (const uint8_t *)numbers);
    hmac_sha256_update(&mac, offsetof(struct slip, tag), (const uint8_t *)slip);
    hmac_sha256_update(&mac, terms->sale_name.size, (const uint8_t *)terms->sale_name.data);
    if (terms->buyer.size > 0)
        hmac_sha256_update(&mac, terms->buyer.size, (const uint8_t *)terms->buyer.data);
    struct sha256 whole = sha256_finish_hmac(&mac);
    memcpy(tag, whole.bytes, TAG_BYTES);
}

void slip_write(struct buffer *out, const struct slip_terms *terms, int64_t expires_ms,
                const char nonce[SLIP_NONCE_BYTES])
{
    struct slip slip;
    for (size_t i = 0; i < EXPIRY_BYTES; i++)
        slip.expiry_seconds[i] =
            (uint8_t)((uint64_t)expires_ms / 1000 >> 8 * (EXPIRY_BYTES - 1 - i));
    memcpy(slip.nonce, nonce, sizeof slip.nonce);
    sign(&slip, terms, slip.tag);
    base64url_encode(out, (struct slice){(const char *)&slip, sizeof slip});
}

int64_t slip_expires_ms(struct slice text, const struct slip_terms *terms)
{
    struct slip slip;
    if (text.size != SLIP_TEXT_BYTES ||
        base64_read(BASE64_URL, text, &slip, sizeof slip) != sizeof slip)
        return 0;
    char tag[TAG_BYTES];
    sign(&slip, terms, tag);
    if (!slice_equal_secret((struct slice){tag, TAG_BYTES}, (struct slice){slip.tag, TAG_BYTES}))
        return 0;
    int64_t seconds = 0;
    for (size_t i = 0; i < EXPIRY_BYTES; i++)
        seconds = seconds * 256 + slip.expiry_seconds[i];
    return seconds * 1000;
}

bool work_is_done(struct slice challenge, struct slice solution, unsigned bits)
{
    CHECK(bits > 0 && bits <= 32);
    uint64_t number;
    if (!slice_to_number(solution, INT64_MAX, &number))
        return false;
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, challenge.size, (const uint8_t *)challenge.data);
    sha256_update(&hash, 1, (const uint8_t *)":");
    sha256_update(&hash, solution.size, (const uint8_t *)solution.data);
    struct sha256 whole = sha256_finish(&hash);
    uint32_t start;
    memcpy(&start, whole.bytes, sizeof start);
    return be32toh(start) >> (32 - bits) == 0;
}
