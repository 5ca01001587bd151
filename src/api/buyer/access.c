/* access.c - a buyer learns, ahead of the opening, whether and when they may order. */
#include "api/buyer/credentials.h"
#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "api/core/lookup.h"
#include "base/json_writer.h"

static void decide_access(struct api_call *call, struct turn *turn)
{
    const struct sale *sale = find_sale(call, turn);
    if (sale == NULL)
        return;
    struct clearance clearance = credentials_judge(call, sale, turn, false);
    if (clearance.bar != BAR_NONE) {
        answer_barred(call, sale, clearance.bar);
        return;
    }

    const struct definition *definition = sale_definition(sale);
    struct buffer *reply = &call->reply;
    const char *separator = "";
    buffer_add(reply, SLICE("{\"presales\":["));
    for (size_t i = 0; i < definition->presale_count; i++) {
        if ((clearance.presales & 1U << i) == 0)
            continue;
        buffer_add_text(reply, separator);
        json_add_string(reply, definition->presales[i].id);
        separator = ",";
    }
    buffer_add(reply, definition->screening.challenge.type != CHALLENGE_NONE
                          ? SLICE("],\"needs_pass\":true}")
                          : SLICE("],\"needs_pass\":false}"));
}

void show_access(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    credentials_attach(call, request);
    api_call_read(call, decide_access, NULL);
}
