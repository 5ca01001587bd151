#include "cli/origin.h"

#include "base/slice.h"

#include <ctype.h>

static size_t host_bytes(const char *host)
{
    if (host[0] != '[')
        return strspn(host, "abcdefghijklmnopqrstuvwxyz0123456789.-_");
    size_t inside = strspn(host + 1, "abcdef0123456789:");
    return inside > 0 && host[inside + 1] == ']' ? inside + 2 : 0;
}

bool origin_read(const char *typed, char origin[static ORIGIN_BYTES])
{
    size_t size = strlen(typed);
    if (size > 0 && typed[size - 1] == '/')
        size--;
    if (size >= ORIGIN_BYTES)
        return false;
    for (size_t i = 0; i < size; i++)
        origin[i] = (char)tolower((unsigned char)typed[i]);
    origin[size] = '\0';

    bool secure = slice_starts_with(slice_of(origin), SLICE("https://"));
    if (!secure && !slice_starts_with(slice_of(origin), SLICE("http://")))
        return false;
    char *host = origin + strlen(secure ? "https://" : "http://");
    char *colon = host + host_bytes(host);
    if (colon == host || *colon == '\0')
        return colon != host;

    uint64_t port = 0;
    if (*colon != ':' || colon[1] == '0' ||
        !slice_to_number(slice_of(colon + 1), UINT16_MAX, &port))
        return false;
    if (port == (secure ? 443 : 80))
        *colon = '\0';
    return true;
}
