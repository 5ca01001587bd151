#include "gate/claims.h"

#include "base/check.h"

/* The shop's clock may be ahead of ours, and its tokens are used at once. */
enum { NOT_BEFORE_LEEWAY_SECONDS = 60 };

void claims_free(struct claims *claims)
{
    buffer_free(&claims->buyer);
    buffer_free(&claims->address);
    buffer_free(&claims->payment_method);
}

/* Empty unless it is a string. */
static struct slice text_of(const json_t *value)
{
    return (struct slice){json_string_value(value), json_string_length(value)};
}

/* Shops send ids and postal codes as numbers too. */
static void add_text_or_integer(struct buffer *out, const json_t *value)
{
    if (json_is_integer(value))
        buffer_add_number(out, json_integer_value(value));
    else
        buffer_add(out, text_of(value));
}

/* The members are those of OpenID Connect Core, 5.1.1. */
static void add_address(struct buffer *out, const json_t *address)
{
    static const char *const parts[] = {"street_address", "locality", "region", "postal_code",
                                        "country"};
    if (!json_is_object(address)) {
        buffer_add(out, text_of(address));
        return;
    }
    buffer_add(out, text_of(json_object_get(address, "formatted")));
    if (out->size > 0)
        return;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        size_t before = out->size;
        add_text_or_integer(out, json_object_get(address, parts[i]));
        if (out->size > before)
            buffer_add_byte(out, '\n');
    }
    if (out->size > 0)
        out->size--;
}

static struct slice if_within(const struct buffer *text, size_t most_bytes)
{
    return text->size > 0 && text->size <= most_bytes ? buffer_slice(text) : SLICE("");
}

static const char *check_times(const json_t *object, int64_t now_ms)
{
    double now_seconds = (double)now_ms / 1000;
    const json_t *expiry = json_object_get(object, "exp");
    if (!json_is_number(expiry))
        return "The token needs an exp claim, as a number of seconds since 1970.";
    if (now_seconds >= json_number_value(expiry))
        return "The token has expired.";

    const json_t *start = json_object_get(object, "nbf");
    if (start != NULL && !json_is_number(start))
        return "The token's nbf claim must be a number of seconds since 1970.";
    if (now_seconds + NOT_BEFORE_LEEWAY_SECONDS < json_number_value(start))
        return "The token is not valid yet.";
    return NULL;
}

const char *claims_read(struct claims *claims, const json_t *object, int64_t now_ms,
                        struct identity *identity)
{
    const char *reason = check_times(object, now_ms);
    if (reason != NULL)
        return reason;

    claims->buyer.size = claims->address.size = claims->payment_method.size = 0;
    add_text_or_integer(&claims->buyer, json_object_get(object, "sub"));
    add_address(&claims->address, json_object_get(object, "address"));
    buffer_add(&claims->payment_method, text_of(json_object_get(object, "payment_method")));
    *identity = (struct identity){
        .buyer = if_within(&claims->buyer, TOKEN_BUYER_BYTES),
        .address = if_within(&claims->address, TOKEN_ADDRESS_BYTES),
        .payment_method = if_within(&claims->payment_method, TOKEN_PAYMENT_METHOD_BYTES),
    };
    return identity->buyer.size > 0 ? NULL : "The token needs a sub claim of 1 to 255 bytes.";
}
