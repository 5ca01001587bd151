#include "api/handlers.h"
#include "base/json_text.h"
#include "wire/key_json.h"

void list_actions(const struct http_request *request)
{
    http_refuse(request->exchange, 503, "unavailable", "This is not built yet.");
}

void show_whoami(const struct http_request *request)
{
    const struct bearer *bearer = &api_of(request)->bearer;
    struct buffer *out = &api_of(request)->scratch;
    out->size = 0;
    buffer_add_text(out, "{\"name\":");
    json_add_string(out, slice_of(bearer->name));
    buffer_add_text(out, ",\"scopes\":[");
    scopes_write_json(out, bearer->scopes);
    buffer_add_text(out, bearer->is_root ? ",\"keys\"]}" : "]}");
    stats_respond(request, SLICE(HTTP_JSON HTTP_NO_STORE));
}
