#include "base/pack.h"

size_t pack_record_start(struct buffer *out, uint8_t type)
{
    buffer_add_byte(out, type);
    buffer_add_byte(out, 0); /* Most records are short enough for a one-byte size. */
    return out->size;
}

void pack_record_end(struct buffer *out, size_t start)
{
    size_t size = out->size - start;
    size_t wider = 0;
    for (size_t higher = size; higher >= 0x80; higher >>= 7)
        wider++;
    buffer_room(out, PACKED_NUMBER_BYTES);
    if (wider > 0)
        memmove(out->data + start + wider, out->data + start, size);
    out->size = start - 1;
    pack_number(out, size);
    out->size += size;
}
