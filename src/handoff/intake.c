#include "handoff/intake.h"

#include "base/clock.h"
#include "office/events.h"
#include "wire/sink_json.h"

#include <stdlib.h>

enum {
    STEP_BYTES = 1024 * 1024,
    COUNTING_STEPS = 32,
    REPLAYS_ROOM = SINK_FAILURES_MAX / 4, /* Kept free, so that a full window can be mended. */
    GATHER_US = 20 * 1000,                /* So that a stampede is read in lots, not by commit. */
    TROUBLE_US = 1000 * 1000,
};

static enum journal_read_result read_events(struct intake *intake, struct cursor *cursor,
                                            event_visitor *visit, void *context)
{
    struct error err;
    enum journal_read_result result = JOURNAL_READ_FAILED;
    if (intake->journal == NULL)
        intake->journal = journal_open(intake->store, JOURNAL_READ, &err);
    if (intake->journal != NULL)
        result = events_read(intake->journal, cursor, STEP_BYTES, visit, context, &err);
    if (result == JOURNAL_READ_FAILED || result == JOURNAL_READ_DAMAGED) {
        error_set(&err, "cannot read on from the sink's cursor: %s", err.message);
        window_note_error(intake->window, err.message);
        intake->resumes_us = clock_steady_us() + TROUBLE_US;
    }
    return result;
}

static struct parcel *add_parcel(struct intake *intake, const struct event *event)
{
    struct parcel *parcel = window_add(intake->window, event);
    intake->type->wrap(intake->outlet, parcel, event);
    intake->window->bytes += parcel->body.size;
    return parcel;
}

static bool take_event(void *context, const struct event *event)
{
    struct intake *intake = context;
    if (sink_wants(intake->file, event)) {
        if (intake->window->count >= WINDOW_PARCELS_MAX - REPLAYS_ROOM ||
            intake->window->bytes >= WINDOW_BYTES)
            return false;
        add_parcel(intake, event)->events_before = intake->events_read;
        intake->taken.wanted++;
    }
    intake->events_read++;
    return true;
}

/* It waits for the window to be half empty, since each read fetches a whole entry again. */
bool intake_fill(struct intake *intake)
{
    if (intake->window->count > WINDOW_PARCELS_MAX / 2 ||
        intake->window->bytes > WINDOW_BYTES / 2 || clock_steady_us() < intake->resumes_us ||
        office_head(intake->office).number <= intake->taken.cursor.entry)
        return false;
    enum journal_read_result result =
        read_events(intake, &intake->taken.cursor, take_event, intake);
    if (result == JOURNAL_READ_END)
        intake->resumes_us = clock_steady_us() + GATHER_US;
    return result == JOURNAL_READ_MORE;
}

static bool count_event(void *context, const struct event *event)
{
    struct intake *intake = context;
    intake->counted.wanted += sink_wants(intake->file, event);
    return true;
}

uint64_t intake_count_ahead(struct intake *intake)
{
    struct milestone *counted = &intake->counted;
    if (!sink_place_is_before(sink_place_of(intake->taken.cursor), sink_place_of(counted->cursor)))
        *counted = intake->taken;
    uint64_t head = office_head(intake->office).number;
    for (int step = 0; step < COUNTING_STEPS && counted->cursor.entry < head; step++)
        if (read_events(intake, &counted->cursor, count_event, intake) != JOURNAL_READ_MORE)
            break;
    return counted->wanted - intake->taken.wanted;
}

struct replay {
    struct intake *intake;
    struct sink_place before;
    bool found;
};

static bool is_same_place(struct cursor cursor, struct sink_place place)
{
    return cursor.entry == place.entry && cursor.events == place.events;
}

static bool take_replay(void *context, const struct event *event)
{
    struct replay *replay = context;
    replay->found = is_same_place(event->before, replay->before);
    if (replay->found)
        add_parcel(replay->intake, event)->is_replay = true;
    return false;
}

static bool holds(const struct window *window, struct sink_place before)
{
    for (size_t i = 0; i < window->count; i++)
        if (is_same_place(window->parcels[i]->before, before))
            return true;
    return false;
}

/* False if it has to be tried again. */
static bool take_one_replay(struct intake *intake, struct sink_place before)
{
    if (intake->window->count == WINDOW_PARCELS_MAX || holds(intake->window, before))
        return false;
    struct replay replay = {intake, before, false};
    struct cursor cursor = sink_cursor_of(before);
    enum journal_read_result result = read_events(intake, &cursor, take_replay, &replay);
    if (result == JOURNAL_READ_FAILED || result == JOURNAL_READ_DAMAGED)
        return false;
    if (!replay.found)
        window_note_error(intake->window,
                          "a failure cannot be replayed, as its sale was deleted; discard it");
    return true;
}

static int compare_places(const void *a, const void *b)
{
    const struct sink_place *first = a;
    const struct sink_place *second = b;
    return sink_place_is_before(*second, *first) - sink_place_is_before(*first, *second);
}

void intake_take_replays(struct intake *intake, struct slice name)
{
    struct sink_place places[SINK_FAILURES_MAX];
    size_t count = 0;
    struct board *board = office_board(intake->office);
    const struct control *control = board_lock_control(board);
    uint64_t changes = control->changes[TABLE_SINK_FAILURES];
    struct sink_failure failure;
    uint32_t at = changes != intake->failures_seen ? UINT32_MAX : 0;
    while (count < SINK_FAILURES_MAX && sink_failures_next(control, name, &at, &failure))
        if (failure.replaying)
            places[count++] = failure.before;
    board_unlock_control(board);

    qsort(places, count, sizeof *places, compare_places);
    bool all_taken = true;
    for (size_t i = 0; i < count; i++)
        all_taken &= take_one_replay(intake, places[i]);
    if (all_taken)
        intake->failures_seen = changes;
}
