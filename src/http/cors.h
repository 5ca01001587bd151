/* cors.h - lets pages of the site's listed origins, and no others, call it. */
#pragma once

#include "http/route.h"

/* The site's own copy of `origin`, or NULL if it is not listed. */
const char *http_cors_find(const struct http_site *site, struct slice origin);

/* Adds what every reply needs. `origin` is what http_cors_find gave. */
void http_cors_add_headers(struct buffer *out, const struct http_site *site, const char *origin);

/* Adds what a preflight needs besides. */
void http_cors_add_preflight(struct buffer *out, struct slice methods);
