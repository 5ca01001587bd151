#include "base/hex.h"

static const char digits[] = "0123456789abcdef";

void hex_write(struct buffer *out, struct slice bytes)
{
    char *room = buffer_room(out, bytes.size * 2);
    for (size_t i = 0; i < bytes.size; i++) {
        room[i * 2] = digits[(uint8_t)bytes.data[i] >> 4];
        room[i * 2 + 1] = digits[(uint8_t)bytes.data[i] & 15];
    }
    out->size += bytes.size * 2;
}

/* With no branch on a digit, so the time taken says nothing about a secret. */
bool hex_read(struct slice text, char *bytes, size_t count)
{
    if (text.size != count * 2)
        return false;
    int wrong = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t first = (uint8_t)text.data[i * 2];
        uint8_t second = (uint8_t)text.data[i * 2 + 1];
        int high = (first + (first >> 6) * 9) & 15;
        int low = (second + (second >> 6) * 9) & 15;
        wrong |= (digits[high] ^ first) | (digits[low] ^ second);
        bytes[i] = (char)(high << 4 | low);
    }
    return wrong == 0;
}
