/* backlog.h - entries of one size, first in, first out. Starts zeroed; add to `bytes`. */
#pragma once

#include "base/buffer.h"

struct backlog {
    struct buffer bytes;
    size_t taken;
};

static inline bool backlog_peek(const struct backlog *backlog, void *entry, size_t bytes)
{
    if (backlog->taken == backlog->bytes.size)
        return false;
    memcpy(entry, backlog->bytes.data + backlog->taken, bytes);
    return true;
}

static inline void backlog_drop(struct backlog *backlog, size_t bytes)
{
    backlog->taken += bytes;
    if (backlog->taken * 2 < backlog->bytes.size)
        return;
    backlog->bytes.size -= backlog->taken;
    memmove(backlog->bytes.data, backlog->bytes.data + backlog->taken, backlog->bytes.size);
    backlog->taken = 0;
}
