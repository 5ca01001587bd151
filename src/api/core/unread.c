#include "api/core/unread.h"

#include "api/core/handlers.h"
#include "wire/body.h"

/* Clients often send {} with a request that has nothing to say. */
static void check_body_is_empty(struct slice text, struct field_errors *errors)
{
    static const char *const no_fields[] = {NULL};
    struct body body = body_open(text, no_fields, NULL, errors);
    if (!json_is_object(body.object)) {
        *errors = (struct field_errors){0};
        field_errors_add(errors, 0, "", "this request takes no body; send none, or {}");
    }
    body_close(&body);
}

bool unread_check(const struct http_route *route, const struct http_request *request)
{
    struct field_errors errors = {0};
    if (route->body_bytes == 0)
        check_body_is_empty(request->body, &errors);
    query_check_names(request, route_parameters(route), &errors);
    if (errors.count > 0)
        api_refuse_fields(request, &errors);
    return errors.count == 0;
}
