/* http_grammar.h - where a request ends by RFC 9112, worked out without llhttp. Whatever it cannot
 * read, a proxy might read in a way of its own. */
#pragma once

#include "base/buffer.h"

struct plain_request {
    bool is_sound; /* Whole, and with only one reading. */
    bool is_head;
    bool has_body; /* Its head says so. */
    struct slice head;
    struct buffer body; /* The caller frees it. */
};

/* Takes off the empty lines that may come between requests. */
void grammar_skip_gap(struct slice *rest);

struct plain_request grammar_next_request(struct slice *rest);
