/* frame.h - an entry as every store keeps it: a fixed header and then the body.
 *
 * The checksum is the entry's position in history. It covers the body as first written, through its
 * digest, and never changes. The seal covers the bytes as they are now, so a body can be erased and
 * sealed again, and a frame can be checked without its neighbours. See docs/journal.md. */
#pragma once

#include "base/buffer.h"
#include "journal/journal.h"

enum { FRAME_VERSION = 1, FRAME_HEADER_BYTES = 56 };

struct frame {
    struct journal_entry entry;
    uint64_t previous; /* The checksum of the entry before; 0 for the first. */
};

/* Adds the frame of the entry that follows `head` in journal `id`, and returns the new head. */
struct journal_head frame_pack(struct buffer *out, uint64_t id, struct journal_head head,
                               const struct journal_entry *entry);

/* Checks one frame of journal `id` by itself. The body is borrowed from `bytes`. */
bool frame_unpack(struct slice bytes, uint64_t id, struct frame *frame, struct error *err);

/* Adds a frame that has been checked, with another body and a new seal. */
void frame_reseal(struct buffer *out, uint64_t id, struct slice frame, struct slice body);

/* The whole frame of an entry that frame_unpack gave. */
static inline struct slice frame_around(const struct journal_entry *entry)
{
    return (struct slice){entry->body.data - FRAME_HEADER_BYTES,
                          entry->body.size + FRAME_HEADER_BYTES};
}
