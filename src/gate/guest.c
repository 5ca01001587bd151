#include "gate/guest.h"

#include "base/hex.h"
#include "base/json_writer.h"
#include "base/sha256.h"
#include "gate/token.h"

enum { ID_BYTES = 12 };

void guest_write_id(struct buffer *out, uint32_t sale_number, struct slice challenge)
{
    struct sha256 digest = sha256_of(challenge);
    buffer_add(out, GUEST_PREFIX);
    buffer_add_number(out, sale_number);
    buffer_add_byte(out, ':');
    hex_write(out, (struct slice){digest.bytes, ID_BYTES});
}

bool guest_belongs_to(struct slice guest, uint32_t sale_number)
{
    struct slice rest = slice_after(guest, GUEST_PREFIX.size);
    uint64_t number;
    return slice_to_number(slice_cut(&rest, ':'), UINT32_MAX, &number) && number == sale_number;
}

void guest_write_token(struct buffer *out, struct slice secret, struct slice guest,
                       int64_t expires_ms)
{
    struct buffer claims = {0};
    json_begin(&claims);
    json_put_string(&claims, "sub", guest);
    json_put_number(&claims, "exp", expires_ms / 1000);
    json_close(&claims, '}');
    token_sign_under(out, GUEST_TOKEN_HEADER, secret, buffer_slice(&claims));
    buffer_free(&claims);
}
