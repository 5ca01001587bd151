#include "gate/base64url.h"

#include <openssl/evp.h>

void base64url_encode(struct buffer *out, struct slice bytes)
{
    size_t size = (bytes.size * 4 + 2) / 3;
    char *text = buffer_room(out, size + 3); /* OpenSSL pads and terminates it. */
    EVP_EncodeBlock((unsigned char *)text, (const unsigned char *)bytes.data, (int)bytes.size);
    for (size_t i = 0; i < size; i++) {
        int letter = (unsigned char)text[i];
        letter = letter == '+' ? '-' : letter;
        text[i] = (char)(letter == '/' ? '_' : letter);
    }
    out->size += size;
}

bool base64url_decode(struct buffer *out, struct slice text)
{
    size_t padded_size = (text.size + 3) / 4 * 4;
    out->size = 0;
    char *bytes = buffer_room(out, 2 * padded_size);
    char *standard = bytes + padded_size;

    /* In bytes and with no branch, so that the compiler takes 16 letters at a time. It would
     * merge tests that are joined by | into a table of bits, which it cannot do that with. */
    uint8_t is_foreign = text.size % 4 == 1;
    for (size_t i = 0; i < text.size; i++) {
        uint8_t letter = (uint8_t)text.data[i];
        is_foreign |= (uint8_t)((letter < '-') + (letter == '/') + (letter == '='));
        standard[i] =
            (char)(letter - (letter == '-') * ('-' - '+') - (letter == '_') * ('_' - '/'));
    }
    memset(standard + text.size, '=', padded_size - text.size);
    if (is_foreign || EVP_DecodeBlock((unsigned char *)bytes, (const unsigned char *)standard,
                                      (int)padded_size) != (int)(padded_size / 4 * 3))
        return false;
    out->size = text.size * 3 / 4;
    return true;
}
