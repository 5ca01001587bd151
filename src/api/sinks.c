/* sinks.c - the operator says where events go. All of it is rows of the control tables, which
 * whoever feeds a sink watches. */
#include "api/answers.h"
#include "api/handlers.h"
#include "base/dice.h"
#include "office/events.h"
#include "wire/body.h"
#include "wire/event_json.h"
#include "wire/sink_file.h"
#include "wire/sink_json.h"

enum { REPLAY_TEXT_BYTES = 100 };

struct definition_request {
    struct sink sink;
    struct sink_place start;
};

struct replay_request {
    struct slice failure; /* An event's id or "all". Empty to go back to `from`. */
    bool discard;
    struct sink_place from;
};

static bool find_sink(struct errand *errand, struct turn *turn, struct sink *sink)
{
    if (sinks_find(turn_control(turn), errand->subject, sink))
        return true;
    answer_problem(errand, 404, "not_found", "There is no such sink.");
    return false;
}

static void decide_show(struct errand *errand, struct turn *turn)
{
    struct sink sink;
    if (find_sink(errand, turn, &sink))
        sink_write_json(&errand->reply, turn_control(turn), &sink, turn->moment.now_ms);
}

void show_sink(const struct http_request *request)
{
    errand_read(errand_new(request), decide_show, NULL);
}

static void decide_list(struct errand *errand, struct turn *turn)
{
    const struct control *control = turn_control(turn);
    buffer_add(&errand->reply, SLICE("{\"sinks\":["));
    for (uint32_t i = 0; i < control_count(control, TABLE_SINKS); i++) {
        struct sink sink = sinks_at(control, i);
        if (i > 0)
            buffer_add_byte(&errand->reply, ',');
        sink_write_json(&errand->reply, control, &sink, turn->moment.now_ms);
    }
    buffer_add(&errand->reply, SLICE("]}"));
}

void list_sinks(const struct http_request *request)
{
    errand_read(errand_new(request), decide_list, NULL);
}

static void decide_put(struct errand *errand, struct turn *turn)
{
    struct definition_request *wanted = errand->extra;
    struct sink earlier;
    if (!sinks_find(turn_control(turn), errand->subject, &earlier))
        errand->status = 201;
    wanted->sink.generation = dice_roll(turn->moment.dice);
    if (sinks_define(turn_control(turn), &wanted->sink, wanted->start, turn->moment.undo))
        decide_show(errand, turn);
    else
        answer_problem(errand, 409, "too_many_sinks", "There can be at most 16 sinks.");
}

void put_sink(const struct http_request *request)
{
    struct errand *errand = errand_new(request);
    struct definition_request *wanted = errand_attach(errand, sizeof *wanted);
    struct mistakes mistakes = {0};
    struct sink_file file = {0};
    if (!name_is_valid(errand->subject)) {
        mistakes_add(&mistakes, 0, "name", "must be 1 to %d letters, digits, - and _",
                     SALE_NAME_BYTES);
    } else if (sink_file_read(request->body, &file, &mistakes)) {
        wanted->sink.name = errand->subject;
        wanted->sink.source = arena_copy(&errand->texts, request->body);
        wanted->sink.shown = arena_copy(&errand->texts, buffer_slice(&file.shown));
        if (file.start == SINK_START_NOW)
            wanted->start = sink_place_of(cursor_after(office_head(errand->api->settings->office)));
    }
    sink_file_free(&file);
    errand_change(errand, decide_put, &mistakes);
}

static void decide_delete(struct errand *errand, struct turn *turn)
{
    struct sink sink;
    if (!find_sink(errand, turn, &sink))
        return;
    sinks_delete(turn_control(turn), sink.name, turn->moment.undo);
    errand->status = 204;
}

void delete_sink(const struct http_request *request)
{
    errand_change(errand_new(request), decide_delete, NULL);
}

static void decide_failures(struct errand *errand, struct turn *turn)
{
    struct sink sink;
    if (find_sink(errand, turn, &sink))
        sink_failures_write_json(&errand->reply, turn_control(turn), sink.name);
}

void list_sink_failures(const struct http_request *request)
{
    errand_read(errand_new(request), decide_failures, NULL);
}

/* False if one was named, and is not there. */
static bool replay_failures(struct turn *turn, struct slice name,
                            const struct replay_request *replay)
{
    struct control *control = turn_control(turn);
    bool all = slice_is(replay->failure, "all");
    bool found = all;
    struct sink_failure failure;
    for (uint32_t at = UINT32_MAX; sink_failures_next(control, name, &at, &failure);) {
        if (!all && !slice_equal(failure.event_id, replay->failure))
            continue;
        found = failure.replaying = true;
        if (replay->discard)
            sink_failure_remove(control, name, failure.event_id, turn->moment.undo);
        else
            sink_failure_put(control, name, &failure, turn->moment.undo);
    }
    return found;
}

static void decide_replay(struct errand *errand, struct turn *turn)
{
    const struct replay_request *replay = errand->extra;
    struct sink sink;
    if (!find_sink(errand, turn, &sink))
        return;
    if (replay->failure.size == 0) {
        sink.generation = dice_roll(turn->moment.dice);
        sinks_rewind(turn_control(turn), &sink, replay->from, turn->moment.undo);
    } else if (!replay_failures(turn, sink.name, replay)) {
        answer_problem(errand, 404, "not_found", "That event is not among the sink's failures.");
        return;
    }
    decide_show(errand, turn);
}

void replay_sink(const struct http_request *request)
{
    static const char *const fields[] = {"failure", "discard", "from", NULL};
    struct errand *errand = errand_new(request);
    struct replay_request *replay = errand_attach(errand, sizeof *replay);
    struct mistakes mistakes = {0};
    struct body body = body_open(request->body, fields, &errand->texts, &mistakes);
    struct slice from = SLICE("beginning");
    struct cursor cursor = {0};
    int given = body_text(&body, "failure", 1, REPLAY_TEXT_BYTES, &replay->failure);
    given += body_text(&body, "from", 1, REPLAY_TEXT_BYTES, &from);
    replay->discard = body_text(&body, "discard", 1, REPLAY_TEXT_BYTES, &replay->failure);
    if (given + replay->discard != 1 && mistakes.count == 0)
        body_mistake(&body, "", "give exactly one of failure, from and discard");
    if (!slice_is(from, "beginning") && !cursor_read(from, &cursor))
        body_mistake(&body, "from", "must be a cursor, or the word beginning");
    replay->from = sink_place_of(cursor);
    body_close(&body);
    errand_change(errand, decide_replay, &mistakes);
}
