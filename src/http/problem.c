/* problem.c - refusals, as RFC 9457 has them. */
#include "base/json_writer.h"
#include "http/reply.h"

void http_problem_start(struct buffer *out, int status, const char *code, struct slice detail)
{
    json_begin(out);
    json_put_plain(out, "title", http_status_title(status));
    json_put_number(out, "status", status);
    json_put_plain(out, "code", slice_of(code));
    json_put_string(out, "detail", detail);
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
    json_close(body, '}');
    return (struct http_response){status, http_problem_headers(status), buffer_slice(body), code};
}
