/* sinks.c - the operator says where events go. All of it is rows of the control tables, which
 * whoever feeds a sink watches. Every request visits each shard in turn, and is then answered from
 * their boards. A change that is cut short is completed by sending it again. */
#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "base/clock.h"
#include "base/rng.h"
#include "office/history/events.h"
#include "wire/body.h"
#include "wire/event_json.h"
#include "wire/sink_file.h"
#include "wire/sink_json.h"

enum { REPLAY_TEXT_BYTES = 100 };

/* `sink` is the first shard's of the name in the path, or NULL. */
typedef void sink_answer(struct api_call *call, const struct sink_tables *tables,
                         const struct sink *sink);

struct replay_request {
    struct slice failure; /* An event's id, a type or "all". Empty to go back to `from`. */
    bool discard;
    struct cursors from;
};

struct tour {
    sink_answer *answer;
    bool has_missed; /* What the request names was not on this shard, */
    bool has_found;  /* or was on some shard. */
    struct sink wanted;
    struct sink_position starts[SHARDS_MAX];
    struct replay_request replay;
};

static void answer_no_sink(struct api_call *call)
{
    answer_problem(call, 404, "not_found", "There is no such sink.");
}

static bool go_on_tour(struct api_call *call)
{
    struct tour *tour = call->extra;
    if (call->status >= 400)
        return false;
    tour->has_found |= !tour->has_missed;
    if (api_call_walk_on(call))
        return true;
    const struct shards *shards = shards_of(call->api);
    struct sink_tables tables = {.count = shards_count(shards)};
    for (uint32_t shard = 0; shard < tables.count; shard++)
        tables.of[shard] = board_lock_control(shards_board(shards, shard));
    struct sink sink;
    tour->answer(call, &tables, sinks_find(tables.of[0], call->subject, &sink) ? &sink : NULL);
    for (uint32_t shard = 0; shard < tables.count; shard++)
        board_unlock_control(shards_board(shards, shard));
    return false;
}

static struct api_call *start_tour(const struct http_request *request, sink_answer *answer)
{
    struct api_call *call = api_call_new(request);
    struct tour *tour = api_call_attach(call, sizeof *tour);
    tour->answer = answer;
    call->goes_on = go_on_tour;
    return call;
}

/* The visit is what brings the shard's board up to date. */
static void decide_nothing(struct api_call *call, struct turn *turn)
{
    (void)call;
    (void)turn;
}

static void answer_sink(struct api_call *call, const struct sink_tables *tables,
                        const struct sink *sink)
{
    if (sink == NULL)
        answer_no_sink(call);
    else
        sink_write_json(&call->reply, tables, sink, clock_now_ms());
}

void show_sink(const struct http_request *request)
{
    api_call_read(start_tour(request, answer_sink), decide_nothing, NULL);
}

static void answer_list(struct api_call *call, const struct sink_tables *tables,
                        const struct sink *none)
{
    (void)none;
    buffer_add(&call->reply, SLICE("{\"sinks\":["));
    for (uint32_t i = 0; i < control_count(tables->of[0], TABLE_SINKS); i++) {
        struct sink sink = sinks_at(tables->of[0], i);
        if (i > 0)
            buffer_add_byte(&call->reply, ',');
        answer_sink(call, tables, &sink);
    }
    buffer_add(&call->reply, SLICE("]}"));
}

void list_sinks(const struct http_request *request)
{
    api_call_read(start_tour(request, answer_list), decide_nothing, NULL);
}

static void decide_put(struct api_call *call, struct turn *turn)
{
    struct tour *tour = call->extra;
    struct sink earlier;
    if (!sinks_find(turn_control(turn), call->subject, &earlier))
        call->status = 201;
    tour->wanted.generation = rng_below(turn->context.rng);
    if (!sinks_define(turn_control(turn), &tour->wanted, tour->starts[call->command.shard],
                      turn->context.undo))
        answer_problem(call, 409, "too_many_sinks", "There can be at most 16 sinks.");
}

/* So that a change is cut short only by a shard that fails on its way. */
static bool all_are_selling(const struct http_request *request)
{
    const struct shards *shards = shards_of(api_of(request));
    for (uint32_t shard = 1, total = shards_total(shards); shard < total; shard++) {
        if (shards_service(shards, shard) != SERVICE_SELLING) {
            http_refuse(request->exchange, 503, "unavailable", UNAVAILABLE_DETAIL);
            return false;
        }
    }
    return true;
}

static void start_now(struct tour *tour, const struct shards *shards)
{
    for (uint32_t shard = 0; shard < shards_count(shards); shard++)
        tour->starts[shard] =
            sink_position_of(cursor_after(office_head(shards_office(shards, shard))));
}

void put_sink(const struct http_request *request)
{
    if (!all_are_selling(request))
        return;
    struct api_call *call = start_tour(request, answer_sink);
    struct tour *tour = call->extra;
    struct field_errors errors = {0};
    struct sink_file file = {0};
    if (!name_is_valid(call->subject)) {
        field_errors_add(&errors, 0, "name", "must be 1 to %d letters, digits, - and _",
                         SALE_NAME_BYTES);
    } else if (sink_file_read(request->body, &file, &errors)) {
        tour->wanted.name = call->subject;
        tour->wanted.source = arena_copy(&call->texts, request->body);
        tour->wanted.shown = arena_copy(&call->texts, buffer_slice(&file.shown));
        if (file.start == SINK_START_NOW)
            start_now(tour, shards_of(call->api));
    }
    sink_file_free(&file);
    api_call_change(call, decide_put, &errors);
}

static void decide_delete(struct api_call *call, struct turn *turn)
{
    struct tour *tour = call->extra;
    struct sink sink;
    tour->has_missed = !sinks_find(turn_control(turn), call->subject, &sink);
    if (!tour->has_missed)
        sinks_delete(turn_control(turn), sink.name, turn->context.undo);
}

static void answer_deleted(struct api_call *call, const struct sink_tables *tables,
                           const struct sink *sink)
{
    (void)tables;
    (void)sink;
    const struct tour *tour = call->extra;
    if (tour->has_found)
        call->status = 204;
    else
        answer_no_sink(call);
}

void delete_sink(const struct http_request *request)
{
    if (all_are_selling(request))
        api_call_change(start_tour(request, answer_deleted), decide_delete, NULL);
}

static void answer_failures(struct api_call *call, const struct sink_tables *tables,
                            const struct sink *sink)
{
    if (sink == NULL)
        answer_no_sink(call);
    else
        sink_failures_write_json(&call->reply, tables, sink->name);
}

void list_sink_failures(const struct http_request *request)
{
    api_call_read(start_tour(request, answer_failures), decide_nothing, NULL);
}

static void replay_failure(struct control *control, struct slice name, struct sink_failure failure,
                           struct undo *undo)
{
    failure.replaying = true;
    if (failure.unlisted == 0) {
        sink_failure_put(control, name, &failure, undo);
    } else {
        sink_failure_remove(control, name, failure.event_id, undo);
        sink_unlisted_add(control, name, &failure, undo);
    }
}

/* False if the request names some, and none is there. */
static bool replay_failures(struct turn *turn, struct sink sink,
                            const struct replay_request *replay)
{
    struct control *control = turn_control(turn);
    bool all = slice_is(replay->failure, "all");
    bool found = all;
    bool has_unlisted = false;
    struct sink_failure failure;
    for (uint32_t at = UINT32_MAX; sink_failures_next(control, sink.name, &at, &failure);) {
        if (!all && !slice_equal(failure.event_id, replay->failure) &&
            !slice_equal(failure.type, replay->failure))
            continue;
        found = true;
        if (replay->discard)
            sink_failure_remove(control, sink.name, failure.event_id, turn->context.undo);
        else if (!failure.replaying)
            replay_failure(control, sink.name, failure, turn->context.undo);
        else
            continue;
        has_unlisted |= failure.unlisted > 0;
    }
    /* The feed may be part of the way through a row that has just changed. */
    if (has_unlisted) {
        sink.generation = rng_below(turn->context.rng);
        sinks_put(control, &sink, turn->context.undo);
    }
    return found;
}

static void decide_replay(struct api_call *call, struct turn *turn)
{
    struct tour *tour = call->extra;
    const struct replay_request *replay = &tour->replay;
    struct sink sink;
    if (!sinks_find(turn_control(turn), call->subject, &sink)) {
        answer_no_sink(call);
    } else if (replay->failure.size == 0) {
        sink.generation = rng_below(turn->context.rng);
        sinks_rewind(turn_control(turn), &sink,
                     sink_position_of(replay->from.of[call->command.shard]), turn->context.undo);
    } else {
        tour->has_missed = !replay_failures(turn, sink, replay);
    }
}

static void answer_replayed(struct api_call *call, const struct sink_tables *tables,
                            const struct sink *sink)
{
    const struct tour *tour = call->extra;
    if (tour->has_found)
        answer_sink(call, tables, sink);
    else
        answer_problem(call, 404, "not_found", "No such event is among the sink's failures.");
}

void replay_sink(const struct http_request *request)
{
    static const char *const fields[] = {"failure", "discard", "from", NULL};
    if (!all_are_selling(request))
        return;
    struct api_call *call = start_tour(request, answer_replayed);
    struct replay_request *replay = &((struct tour *)call->extra)->replay;
    struct field_errors errors = {0};
    struct body body = body_open(request->body, fields, &call->texts, &errors);
    struct slice from = SLICE("beginning");
    int given = body_text(&body, "failure", 1, REPLAY_TEXT_BYTES, &replay->failure);
    given += body_text(&body, "from", 1, CURSORS_TEXT_BYTES, &from);
    replay->discard = body_text(&body, "discard", 1, REPLAY_TEXT_BYTES, &replay->failure);
    if (given + replay->discard != 1 && errors.count == 0)
        body_error(&body, "", "give exactly one of failure, from and discard");
    if (!slice_is(from, "beginning") && !cursors_read(from, &replay->from))
        body_error(&body, "from", "must be a cursor, or the word beginning");
    body_close(&body);
    api_call_change(call, decide_replay, &errors);
}
