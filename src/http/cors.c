#include "http/cors.h"

const char *http_cors_find(const struct http_site *site, struct slice origin)
{
    for (size_t i = 0; origin.size > 0 && i < site->origin_count; i++)
        if (slice_is(origin, site->origins[i]))
            return site->origins[i];
    return NULL;
}

void http_cors_add_headers(struct buffer *out, const struct http_site *site, const char *origin)
{
    /* Also with no origin, or a cache would give this reply to a page that needs one. */
    if (site->origin_count > 0)
        buffer_add(out, SLICE("Vary: Origin\r\n"));
    if (origin == NULL)
        return;
    buffer_add(out, SLICE("Access-Control-Allow-Origin: "));
    buffer_add_text(out, origin);
    buffer_add(out, SLICE("\r\nAccess-Control-Expose-Headers: Retry-After\r\n"));
}

void http_cors_add_preflight(struct buffer *out, struct slice methods)
{
    buffer_add(out, SLICE("Access-Control-Allow-Methods: "));
    buffer_add(out, methods);
    buffer_add(out, SLICE("\r\nAccess-Control-Allow-Headers: "
                          "Authorization, Content-Type, Idempotency-Key, Access-Code, Sale-Pass\r\n"
                          "Access-Control-Max-Age: 7200\r\n"));
}
