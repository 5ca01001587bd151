#include "base/base64.h"

#include <nettle/base64.h>

void base64_write(struct buffer *out, struct slice bytes)
{
    size_t size = BASE64_ENCODE_RAW_LENGTH(bytes.size);
    base64_encode_raw(buffer_room(out, size), bytes.size, (const uint8_t *)bytes.data);
    out->size += size;
}

size_t base64_read(enum base64_alphabet alphabet, struct slice text, void *bytes, size_t capacity)
{
    /* Nettle 3 writes without looking at the capacity. */
    if (BASE64_DECODE_LENGTH(text.size) > capacity)
        return 0;
    struct base64_decode_ctx decoder;
    if (alphabet == BASE64_URL)
        base64url_decode_init(&decoder);
    else
        base64_decode_init(&decoder);
    size_t size = capacity; /* Nettle 4 reads this before it writes it. */
    return base64_decode_update(&decoder, &size, bytes, text.size, text.data) ? size : 0;
}
