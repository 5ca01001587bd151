#include "api/core/query.h"

#include <inttypes.h>

void query_check_names(const struct http_request *request, const char *const *names,
                       struct field_errors *errors)
{
    for (struct slice rest = request->query; rest.size > 0;) {
        struct slice pair = slice_cut(&rest, '&');
        struct slice name = slice_cut(&pair, '=');
        if (slice_is(name, "v"))
            continue;
        const char *const *known = names;
        while (*known != NULL && !slice_is(name, *known))
            known++;
        if (*known == NULL && name.size > 0)
            field_errors_add(errors, 0, "", "%.*s is not a parameter of this request",
                             SLICE_ARGS(name));
        else if (*known == NULL && pair.size > 0)
            field_errors_add(errors, 0, "", "the query has a value with no name");
        struct buffer again = {0};
        if (*known != NULL && http_query_find(rest, *known, &again))
            field_errors_add(errors, 0, *known, "is given more than once");
        buffer_free(&again);
    }
}

bool query_text(const struct http_request *request, const char *name, struct arena *texts,
                struct slice *text, struct field_errors *errors)
{
    struct buffer value = {0};
    bool found = http_query_find(request->query, name, &value);
    if (found && value.size == 0)
        found = field_errors_add(errors, 0, name, "is empty; give it a value or leave it out");
    if (found)
        *text = arena_copy(texts, buffer_slice(&value));
    buffer_free(&value);
    return found;
}

bool query_number(const struct http_request *request, const char *name, uint64_t least,
                  uint64_t most, uint64_t *number, struct field_errors *errors)
{
    struct buffer value = {0};
    bool found = http_query_find(request->query, name, &value);
    if (found && (!slice_to_number(buffer_slice(&value), most, number) || *number < least))
        found = field_errors_add(
            errors, 0, name, "must be a whole number from %" PRIu64 " to %" PRIu64, least, most);
    buffer_free(&value);
    return found;
}
