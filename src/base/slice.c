#include "base/slice.h"

#include <openssl/crypto.h>

struct slice slice_cut(struct slice *rest, char separator)
{
    struct slice first = *rest;
    const char *found = first.size > 0 ? memchr(first.data, separator, first.size) : NULL;
    if (found != NULL)
        first.size = (size_t)(found - first.data);
    *rest = slice_after(*rest, first.size + (found != NULL));
    return first;
}

bool slice_take_word(struct slice *rest, const char *word)
{
    size_t size = strlen(word);
    if (rest->size < size || strncasecmp(rest->data, word, size) != 0)
        return false;
    *rest = slice_after(*rest, size);
    return true;
}

bool slice_take_any(struct slice *rest, const char *const *words)
{
    while (*words != NULL && !slice_take_word(rest, *words))
        words++;
    return *words != NULL;
}

bool slice_to_number(struct slice text, uint64_t most, uint64_t *number)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < text.size; i++) {
        unsigned digit = (unsigned char)text.data[i] - (unsigned)'0';
        if (digit > 9 || digit > most || sum > (most - digit) / 10)
            return false;
        sum = sum * 10 + digit;
    }
    *number = sum;
    return text.size > 0;
}

bool slice_equal_secret(struct slice a, struct slice b)
{
    return a.size == b.size && CRYPTO_memcmp(a.data, b.data, a.size) == 0;
}
