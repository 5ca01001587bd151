/* bans.c - the operator lists, sets, lifts and loads bans. */
#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "api/core/query.h"
#include "api/core/upload.h"
#include "base/clock.h"

#include <sys/param.h>

enum { PAGE_BANS = 100, PAGE_BANS_MAX = 1000 };

/* From the last position down. A removal moves the last ban forward, so a ban may be shown twice
 * but is never missed. */
static void decide_list(struct api_call *call, struct turn *turn)
{
    const struct control *control = turn_control(turn);
    uint32_t next = (uint32_t)MIN(call->list.from.next, control_count(control, TABLE_BANS));
    buffer_add(&call->reply, SLICE("{\"bans\":["));
    for (size_t shown = 0, seen = 0; next > 0 && seen < call->list.limit; seen++) {
        struct ban ban = bans_at(control, --next);
        if (ban.until_ms <= turn->context.now_ms)
            continue;
        if (shown++ > 0)
            buffer_add_byte(&call->reply, ',');
        ban_write_json(&call->reply, &ban);
    }
    if (next > 0)
        buffer_add_format(&call->reply, "],\"next\":\"%u\"}", next);
    else
        buffer_add(&call->reply, SLICE("],\"next\":null}"));
}

void list_bans(const struct http_request *request)
{
    static const char *const names[] = {"after", "limit", NULL};
    struct api_call *call = api_call_new(request);
    struct field_errors errors = {0};
    uint64_t limit = PAGE_BANS;
    call->list.from.next = BANS_MAX;
    query_check_names(request, names, &errors);
    query_number(request, "after", 0, BANS_MAX, &call->list.from.next, &errors);
    query_number(request, "limit", 1, PAGE_BANS_MAX, &limit, &errors);
    call->list.limit = limit;
    api_call_read(call, decide_list, &errors);
}

static void answer_no_room(struct api_call *call)
{
    answer_problem(call, 409, "too_many_bans",
                   "There can be at most 200,000 bans. A deny list holds a million buyers.");
}

static void decide_put(struct api_call *call, struct turn *turn)
{
    struct ban *ban = call->extra;
    ban->since_ms = turn->context.now_ms;
    if (bans_set(turn_control(turn), ban, turn->context.undo))
        ban_write_json(&call->reply, ban);
    else
        answer_no_room(call);
}

static struct slice decode_buyer(struct api_call *call)
{
    struct buffer *scratch = &call->api->scratch;
    scratch->size = 0;
    http_percent_decode(scratch, call->subject);
    return call->subject = arena_copy(&call->texts, buffer_slice(scratch));
}

void put_ban(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct ban *ban = api_call_attach(call, sizeof *ban);
    struct field_errors errors;
    ban_read_json(request->body, clock_now_ms(), ban, &call->texts, &errors);
    ban->buyer = decode_buyer(call);
    const char *fault = buyer_id_fault(ban->buyer);
    if (fault != NULL)
        field_errors_add(&errors, 0, "buyer", "%s", fault);
    api_call_change(call, decide_put, &errors);
}

static void decide_lift(struct api_call *call, struct turn *turn)
{
    if (bans_lift(turn_control(turn), call->subject, turn->context.now_ms, turn->context.undo))
        call->status = 204;
    else
        answer_problem(call, 404, "not_found", "This buyer is not banned.");
}

static bool pardon(struct api_call *call)
{
    abuse_guard_pardon(call->api->settings->abuse_guard, call->subject);
    return false;
}

void lift_ban(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    decode_buyer(call);
    call->goes_on = pardon;
    api_call_change(call, decide_lift, NULL);
}

static void decide_load(struct api_call *call, struct turn *turn)
{
    struct upload *upload = call->extra;
    struct upload_progress *reached = &upload->reached;
    struct control *control = turn_control(turn);
    *reached = upload->from;
    bool has_room =
        reached->has_begun || control_count(control, TABLE_BANS) + upload->row_count <= BANS_MAX;
    reached->has_begun = true;
    for (size_t i = 0; has_room && i < UPLOAD_ROWS_A_TRIP && reached->rows.rest.size > 0; i++) {
        struct ban ban = buyer_file_next_ban(&reached->rows);
        ban.since_ms = turn->context.now_ms;
        if (ban.until_ms <= ban.since_ms)
            continue;
        has_room = bans_set(control, &ban, turn->context.undo);
        reached->applied++;
        turn_add_work(turn, 1);
    }
    if (!has_room)
        answer_no_room(call);
    else if (reached->rows.rest.size == 0)
        buffer_add_format(&call->reply, "{\"banned\":%zu,\"already_ended\":%zu}",
                          (size_t)reached->applied, upload->row_count - (size_t)reached->applied);
}

void load_bans(const struct http_request *request)
{
    upload_send(request, buyer_file_read_bans, decide_load);
}
