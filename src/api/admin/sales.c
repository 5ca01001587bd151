/* sales.c - the operator defines and steers one sale. */
#include "api/admin/defining.h"
#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "api/core/lookup.h"
#include "base/check.h"
#include "control/keys.h"
#include "sale/schedule.h"
#include "wire/sale_file.h"
#include "wire/state_json.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

static void answer_sale(struct api_call *call, const struct turn *turn, const struct sale *sale,
                        enum verdict verdict)
{
    if (!verdict_is_refusal(verdict)) {
        sale_write_json(&call->reply, sale->name, &sale->state, turn->context.now_ms);
        return;
    }
    answer_start_refusal(call, verdict);
    answer_end(call);
}

static void decide_put(struct api_call *call, struct turn *turn)
{
    enum put_outcome outcome = defining_put(call, turn, call->if_match);
    if (outcome == PUT_REFUSED || outcome == PUT_ELSEWHERE)
        return;
    call->status = outcome == PUT_CREATED ? 201 : 200;
    answer_sale(call, turn, turn_sale_named(turn, call->subject), VERDICT_DONE);
}

static enum sale_file_format format_of(const struct http_request *request)
{
    struct slice type = request->headers[HEADER_CONTENT_TYPE];
    bool is_yaml = type.size > 0 && memmem(type.data, type.size, "yaml", 4) != NULL;
    return is_yaml ? SALE_FILE_YAML : SALE_FILE_JSON;
}

void put_sale(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct field_errors errors = {0};
    struct sale_file file = {0};
    if (!name_is_valid(call->subject)) {
        field_errors_add(
            &errors, 0, "id",
            "the name in the path must be 1 to %d letters, digits, - and _, starting with "
            "a letter or digit",
            SALE_NAME_BYTES);
    } else if (sale_file_read(request->body, format_of(request), &file, &errors)) {
        if (file.id[0] != '\0' && !slice_is(call->subject, file.id))
            field_errors_add(&errors, 0, "id", "is not the name in the path");
        call->definition = definition_unpack(buffer_slice(&file.packed));
        CHECK(call->definition != NULL);
        defining_check(call->definition, 0, &errors);
    }
    buffer_free(&file.packed);
    call->if_match = arena_copy(&call->texts, request->headers[HEADER_IF_MATCH]);
    api_call_change(call, decide_put, &errors);
}

static void decide_show(struct api_call *call, struct turn *turn)
{
    struct sale *sale = find_sale(call, turn);
    if (sale == NULL)
        return;
    answer_sale(call, turn, sale, VERDICT_DONE);
    call->etag = defining_etag(sale);
}

static bool answer_with_etag(struct api_call *call)
{
    char headers[sizeof HTTP_JSON HTTP_NO_STORE "ETag: \r\n" + sizeof call->etag];
    snprintf(headers, sizeof headers, HTTP_JSON HTTP_NO_STORE "ETag: %s\r\n", call->etag.text);
    http_respond(call->exchange,
                 &(struct http_response){200, slice_of(headers), buffer_slice(&call->reply)});
    return true;
}

/* On the loop, since the office has no time to parse. */
static bool hide_codes(struct api_call *call)
{
    json_t *sale = json_loadb(call->reply.data, call->reply.size, 0, NULL);
    const json_t *presales = json_object_get(sale, "presales");
    for (size_t i = 0; i < json_array_size(presales); i++)
        json_object_del(json_array_get(presales, i), "code");
    char *text = json_dumps(sale, JSON_COMPACT);
    CHECK(text != NULL);
    call->reply.size = 0;
    buffer_add_text(&call->reply, text);
    free(text);
    json_decref(sale);
    return false;
}

void show_sale(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    /* The tag is a hash of the presale codes too, so it is as secret as they are. */
    if ((api_of(request)->bearer.scopes & SCOPE_OPERATOR) != 0)
        call->takes_over = answer_with_etag;
    else
        call->goes_on = hide_codes;
    api_call_read(call, decide_show, NULL);
}

static void decide_delete(struct api_call *call, struct turn *turn)
{
    struct sale *sale = find_sale(call, turn);
    if (sale == NULL)
        return;
    /* A deletion must be alone in its entry: erasing what came before it would change its id. */
    if (sale->unwritten.size > 0) {
        call->status = 202;
        return;
    }
    enum verdict verdict = turn_delete_sale(turn, sale);
    if (verdict == VERDICT_DONE)
        call->status = 204;
    else
        answer_sale(call, turn, sale, verdict);
}

static bool is_put_off(struct api_call *call)
{
    return call->status == 202;
}

void delete_sale(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    call->goes_on = is_put_off;
    api_call_change(call, decide_delete, NULL);
}

static void decide_change(struct api_call *call, struct turn *turn)
{
    struct sale *sale = find_sale(call, turn);
    if (sale != NULL)
        answer_sale(call, turn, sale, call->change_sale(sale, &turn->context));
}

static void change_sale(const struct http_request *request,
                        enum verdict (*change)(struct sale *, const struct rule_context *))
{
    struct api_call *call = api_call_new(request);
    call->change_sale = change;
    api_call_change(call, decide_change, NULL);
}

void pause_sale(const struct http_request *request)
{
    change_sale(request, sale_pause);
}

void resume_sale(const struct http_request *request)
{
    change_sale(request, sale_resume);
}

void close_sale(const struct http_request *request)
{
    change_sale(request, sale_close);
}
