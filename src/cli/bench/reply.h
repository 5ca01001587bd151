/* reply.h - looks into the server's replies without parsing them, which would cost more than the
 * rest of a request. */
#pragma once

#include "cli/bench/link.h"

/* The text that first follows `opening`, such as "id":" with its quotes. Empty if there is none. */
static inline struct slice reply_text(const struct link *link, struct slice opening)
{
    struct slice body = buffer_slice(&link->body);
    const char *at =
        body.size > 0 ? memmem(body.data, body.size, opening.data, opening.size) : NULL;
    if (at == NULL)
        return SLICE("");
    struct slice rest = slice_after(body, (size_t)(at - body.data) + opening.size);
    return slice_cut(&rest, '"');
}

#define REPLY_MEMBER(link, name) reply_text(link, SLICE("\"" name "\":\""))
