/* problem.c - refusals, as RFC 9457 has them. */
#include "base/json_writer.h"
#include "http/reply.h"

void http_problem_start(struct buffer *out, int status, const char *code, struct slice detail)
{
    buffer_add(out, SLICE("{\"title\":\""));
    buffer_add(out, http_status_title(status));
    buffer_add(out, SLICE("\",\"status\":"));
    buffer_add_number(out, status);
    buffer_add(out, SLICE(",\"code\":"));
    json_add_string(out, slice_of(code));
    buffer_add(out, SLICE(",\"detail\":"));
    json_add_string(out, detail);
}

/* Its place follows from the status, which saves a search on every refusal. */
struct slice http_problem_code(const struct http_response *response)
{
    size_t at = SLICE("{\"title\":\"\",\"status\":000,\"code\":\"").size +
                http_status_title(response->status).size;
    if (response->body.size < at || !slice_starts_with(response->body, SLICE("{\"title\":")))
        return (struct slice){0};
    struct slice rest = slice_after(response->body, at);
    return slice_cut(&rest, '"');
}

struct slice http_problem_headers(int status)
{
    if (status == 401)
        return SLICE(HTTP_PROBLEM_JSON HTTP_NO_STORE "WWW-Authenticate: Bearer\r\n");
    if (status == 429 || status == 503)
        return SLICE(HTTP_PROBLEM_JSON HTTP_NO_STORE "Retry-After: 1\r\n");
    return SLICE(HTTP_PROBLEM_JSON HTTP_NO_STORE);
}

struct http_response http_problem_write(struct buffer *body, int status, const char *code,
                                        const char *detail)
{
    body->size = 0;
    http_problem_start(body, status, code, slice_of(detail));
    buffer_add_byte(body, '}');
    return (struct http_response){status, http_problem_headers(status), buffer_slice(body)};
}
