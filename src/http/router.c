#include "http/router.h"

#include "base/check.h"
#include "base/memory.h"
#include "http/reply.h"

#include <stdlib.h>

enum { SEGMENTS_MAX = 8 };

struct path {
    size_t count;
    struct slice segments[SEGMENTS_MAX];
};

struct pattern {
    struct path path;
    unsigned parameters; /* A bit for each segment that is one. */
};

struct http_router {
    const struct http_site *site;
    struct buffer methods, headers, body;
    struct pattern patterns[];
};

static const char *const method_names[] = {
    [METHOD_GET] = "GET, HEAD", [METHOD_POST] = "POST",     [METHOD_PUT] = "PUT",
    [METHOD_PATCH] = "PATCH",   [METHOD_DELETE] = "DELETE",
};

/* A path that is too deep or has no leading slash gets no segments, and so matches nothing. */
static void split(struct slice text, struct path *path)
{
    path->count = 0;
    if (!slice_starts_with(text, SLICE("/")))
        return;
    const char *end = text.data + text.size;
    const char *slash = text.data;
    for (size_t i = 0; i < SEGMENTS_MAX; i++) {
        const char *start = slash + 1;
        slash = memchr(start, '/', (size_t)(end - start));
        path->segments[i] = (struct slice){start, (size_t)((slash != NULL ? slash : end) - start)};
        if (slash == NULL) {
            path->count = i + 1;
            return;
        }
    }
}

static void compile(const char *text, struct pattern *pattern)
{
    split(slice_of(text), &pattern->path);
    for (size_t i = 0; i < pattern->path.count; i++)
        if (slice_starts_with(pattern->path.segments[i], SLICE("{")))
            pattern->parameters |= 1U << i;
    CHECK(pattern->path.count > 0);
    CHECK(__builtin_popcount(pattern->parameters) <= HTTP_PARAMETERS_MAX);
}

struct http_router *http_router_new(const struct http_site *site)
{
    struct http_router *router =
        memory_zeroed(sizeof *router + site->route_count * sizeof(struct pattern));
    router->site = site;
    for (size_t i = 0; i < site->route_count; i++)
        compile(site->routes[i].path, &router->patterns[i]);
    return router;
}

void http_router_free(struct http_router *router)
{
    buffer_free(&router->methods);
    buffer_free(&router->headers);
    buffer_free(&router->body);
    free(router);
}

static bool is_parameter(const struct pattern *pattern, size_t segment)
{
    return (pattern->parameters & 1U << segment) != 0;
}

static bool matches(const struct pattern *pattern, const struct path *path)
{
    if (pattern->path.count != path->count)
        return false;
    for (size_t i = 0; i < path->count; i++) {
        struct slice segment = path->segments[i];
        if (is_parameter(pattern, i) ? segment.size == 0
                                     : !slice_equal(segment, pattern->path.segments[i]))
            return false;
    }
    return true;
}

const struct http_route *http_router_find(const struct http_router *router,
                                          struct http_request *request)
{
    struct path path;
    split(request->path, &path);
    for (size_t i = 0; i < router->site->route_count; i++) {
        const struct pattern *pattern = &router->patterns[i];
        if (router->site->routes[i].method != request->method || !matches(pattern, &path))
            continue;
        struct slice *parameter = request->parameters;
        for (size_t segment = 0; segment < path.count; segment++)
            if (is_parameter(pattern, segment))
                *parameter++ = path.segments[segment];
        return &router->site->routes[i];
    }
    return NULL;
}

const char *http_router_origin(const struct http_router *router, struct slice origin)
{
    for (size_t i = 0; origin.size > 0 && i < router->site->origin_count; i++)
        if (slice_is(origin, router->site->origins[i]))
            return router->site->origins[i];
    return NULL;
}

static void add_preflight(struct buffer *out, struct slice methods)
{
    buffer_add(out, SLICE("Access-Control-Allow-Methods: "));
    buffer_add(out, methods);
    buffer_add(out, SLICE("\r\nAccess-Control-Allow-Headers: "
                          "Authorization, Content-Type, Idempotency-Key, Access-Code, Sale-Pass\r\n"
                          "Access-Control-Max-Age: 7200\r\n"));
}

/* The methods that the path takes, as a header's value. Empty if nothing is there. */
static struct slice list_methods(struct http_router *router, struct slice text)
{
    struct path path;
    split(text, &path);
    unsigned allowed = 0;
    for (size_t i = 0; i < router->site->route_count; i++)
        if (matches(&router->patterns[i], &path))
            allowed |= 1U << router->site->routes[i].method;

    router->methods.size = 0;
    for (unsigned method = METHOD_GET; method < COUNT_OF(method_names); method++) {
        if ((allowed & 1U << method) != 0) {
            buffer_add_text(&router->methods, method_names[method]);
            buffer_add(&router->methods, SLICE(", "));
        }
    }
    if (allowed != 0)
        buffer_add(&router->methods, SLICE("OPTIONS"));
    return buffer_slice(&router->methods);
}

void http_router_answer(struct http_router *router, const struct http_request *request)
{
    struct slice methods = list_methods(router, request->path);
    if (methods.size == 0) {
        http_refuse(request->exchange, 404, "not_found", "There is nothing at this path.");
        return;
    }

    struct http_response response = {.status = 204};
    router->headers.size = 0;
    if (request->method != METHOD_OPTIONS)
        response = http_problem_write(&router->body, 405, "method_not_allowed",
                                      "This path takes only the methods in the Allow header.");
    else if (http_router_origin(router, request->headers[HEADER_ORIGIN]) != NULL)
        add_preflight(&router->headers, methods);
    buffer_add(&router->headers, response.headers);
    buffer_add(&router->headers, SLICE("Allow: "));
    buffer_add(&router->headers, methods);
    buffer_add(&router->headers, SLICE("\r\n"));
    response.headers = buffer_slice(&router->headers);
    http_respond(request->exchange, &response);
}
