/* router.h - matches requests against a site's routes and origins. Belongs to one loop. */
#pragma once

#include "http/route.h"

struct http_router;

struct http_router *http_router_new(const struct http_site *site);
void http_router_free(struct http_router *router);

/* The first route that takes the request, whose parameters it sets, or NULL. */
const struct http_route *http_router_find(const struct http_router *router,
                                          struct http_request *request);

/* The site's own copy of `origin`, or NULL if pages from there may not call it. */
const char *http_router_origin(const struct http_router *router, struct slice origin);

/* Answers a request that no route takes: 404, 405, or 204 to OPTIONS. */
void http_router_answer(struct http_router *router, const struct http_request *request);
