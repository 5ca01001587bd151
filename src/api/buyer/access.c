/* access.c - a buyer learns, ahead of the opening, whether and when they may order. */
#include "api/buyer/credentials.h"
#include "api/core/handlers.h"

struct access {
    const struct definition *definition;
    unsigned presales;
};

static void write_access(struct buffer *out, const void *result)
{
    const struct access *access = result;
    json_begin(out);
    json_open(out, "presales", '[');
    for (size_t i = 0; i < access->definition->presale_count; i++)
        if ((access->presales & 1U << i) != 0)
            json_put_string(out, NULL, access->definition->presales[i].id);
    json_close(out, ']');
    json_put_bool(out, "needs_pass",
                  access->definition->screening.challenge.type != CHALLENGE_NONE);
    json_close(out, '}');
}

static struct next decide_access(struct api_call *call, struct turn *turn, struct sale *sale)
{
    struct clearance clearance = credentials_judge(call, sale, turn, false);
    if (clearance.bar != BAR_NONE)
        return refuse_barred(call, sale, clearance.bar);
    struct access access = {api_call_keep_definition(call, sale), clearance.presales};
    return next_reply(200, write_access, arena_keep(&call->arena, &access, sizeof access));
}

void show_access(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    credentials_attach(call, request);
    api_call_read(call, with_sale(call, decide_access), NULL);
}
