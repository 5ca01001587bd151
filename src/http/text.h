/* text.h - how HTTP compares and trims the text of its headers. */
#pragma once

#include "base/slice.h"

#include <strings.h>

static inline bool http_is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline struct slice http_trim(struct slice text)
{
    while (text.size > 0 && http_is_blank(text.data[0]))
        text = slice_after(text, 1);
    while (text.size > 0 && http_is_blank(text.data[text.size - 1]))
        text.size--;
    return text;
}

/* Whether `text` is `word`, which is not empty, in any letter case. */
static inline bool http_is_word(struct slice text, struct slice word)
{
    return text.size == word.size && (memcmp(text.data, word.data, word.size) == 0 ||
                                      strncasecmp(text.data, word.data, word.size) == 0);
}
