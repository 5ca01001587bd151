#include "handoff/feed.h"

#include "base/arena.h"
#include "base/check.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "handoff/intake.h"
#include "handoff/report.h"
#include "wire/sink_json.h"

#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { REPORT_US = 500 * 1000, NAP_MS = 20, IDLE_MS = 250, NICENESS = 10 };

static const struct outlet_type *const outlet_types[] = {
    [SINK_WEBHOOK] = &webhook_outlet,
    [SINK_REDIS] = &redis_outlet,
    [SINK_POSTGRES] = &postgres_outlet,
};

struct feed {
    pthread_t thread;
    struct arena texts;
    struct sink sink;
    struct sink_file file;
    struct window window;
    struct intake intake;
    uint32_t failures_in_a_row;
    int64_t retry_us;
    int64_t report_us;
    int64_t logged_error_ms;
    struct sink_progress reported; /* Without its error's text. */
    uint64_t reported_events;
};

struct feed *feed_new(struct office *office, const char *store, const struct sink *sink,
                      const struct sink_progress *progress, uint32_t shard_count)
{
    struct feed *feed = memory_zeroed(sizeof *feed);
    feed->sink = (struct sink){.name = arena_copy(&feed->texts, sink->name),
                               .generation = sink->generation,
                               .source = arena_copy(&feed->texts, sink->source)};
    feed->intake = (struct intake){.office = office,
                                   .store = store,
                                   .file = &feed->file,
                                   .window = &feed->window,
                                   .taken.cursor = sink_cursor_of(progress->place)};
    feed->window.shard_count = shard_count;
    feed->window.clearings = board_clearings(office_board(office));
    feed->reported = *progress;
    feed->reported.error = (struct slice){0};
    feed->logged_error_ms = feed->window.error_ms = progress->error_ms;
    error_set(&feed->window.error, "%.*s", SLICE_ARGS(progress->error));
    return feed;
}

/* Also sets how many events lie before the cursor, and whether any failure's row must change. */
static struct sink_progress measure(struct feed *feed, uint64_t *events, bool *has_failures)
{
    struct window *window = &feed->window;
    struct sink_progress progress = {.place = sink_place_of(feed->intake.taken.cursor)};
    *events = feed->intake.events_read;
    for (size_t i = window->count; i-- > 0;) {
        const struct parcel *parcel = window->parcels[i];
        *has_failures |= report_concerns(parcel);
        if (!parcel->is_replay) {
            progress.place = sink_place_of(parcel->before);
            *events = parcel->events_before;
        }
        if (progress.backlog++ == 0 || parcel->time_ms < progress.oldest_ms)
            progress.oldest_ms = parcel->time_ms;
    }
    if (progress.backlog > 0)
        progress.backlog += intake_count_ahead(&feed->intake);
    progress.failing = window->failing;
    progress.error_ms = window->error_ms;
    progress.error = slice_of(window->error.message);
    return progress;
}

/* A report is itself an entry. So a cursor that has passed no event is not news, or an idle server
 * would write for ever. */
static void report(struct feed *feed)
{
    uint64_t events = 0;
    bool has_failures = false;
    struct sink_progress progress = measure(feed, &events, &has_failures);
    const struct sink_progress *last = &feed->reported;
    if (progress.error_ms != feed->logged_error_ms)
        log_warning("sink %.*s: %.*s", SLICE_ARGS(feed->sink.name), SLICE_ARGS(progress.error));
    feed->logged_error_ms = progress.error_ms;

    bool is_news = has_failures || events != feed->reported_events ||
                   progress.backlog != last->backlog || progress.failing != last->failing ||
                   progress.error_ms != last->error_ms;
    if (is_news && report_send(feed->intake.office, &feed->sink, &progress, &feed->window)) {
        feed->reported = progress;
        feed->reported_events = events;
        window_sweep(&feed->window);
    }
    feed->report_us = clock_steady_us() + REPORT_US;
}

static bool can_deliver(const struct feed *feed)
{
    if (feed->file.paused || clock_steady_us() < feed->retry_us)
        return false;
    for (size_t i = 0; i < feed->window.count; i++)
        if (feed->window.parcels[i]->state <= PARCEL_SENDING)
            return true;
    return false;
}

static void deliver(struct feed *feed)
{
    struct error err;
    if (feed->intake.type->deliver(feed->intake.outlet, &err)) {
        feed->failures_in_a_row = 0;
    } else if (!feed->window.stopping) {
        window_note_error(&feed->window, err.message);
        feed->retry_us =
            clock_steady_us() + window_backoff_us(&feed->window, ++feed->failures_in_a_row);
    }
    window_sweep(&feed->window);
}

/* The nap comes first, so that a stampede does not wake it at every commit. */
static void rest(struct feed *feed)
{
    poll(NULL, 0, NAP_MS);
    if (feed->window.count == 0 && !feed->window.stopping)
        office_await_entry(feed->intake.office, feed->intake.taken.cursor.entry, IDLE_MS);
}

static void serve(struct feed *feed)
{
    while (!feed->window.stopping) {
        bool has_more = intake_fill(&feed->intake);
        if (clock_steady_us() >= feed->report_us) {
            intake_take_replays(&feed->intake, feed->sink.name);
            report(feed);
        }
        if (can_deliver(feed))
            deliver(feed);
        else if (!has_more)
            rest(feed);
    }
}

static void *run(void *context)
{
    struct feed *feed = context;
    struct intake *intake = &feed->intake;
    pthread_setname_np(pthread_self(), "sink");
    setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS); /* Orders get the core first. */
    feed->window.dice = dice_new(NULL);

    struct mistakes mistakes = {0};
    if (sink_file_read(feed->sink.source, &feed->file, &mistakes)) {
        intake->type = outlet_types[feed->file.type];
        intake->outlet = intake->type->open(&feed->file, &feed->window);
        serve(feed);
        intake->type->close(intake->outlet);
    } else {
        window_note_error(&feed->window, "this version cannot read its definition; put it again");
    }
    report(feed);
    journal_close(intake->journal);
    return NULL;
}

void feed_start(struct feed *feed)
{
    CHECK(pthread_create(&feed->thread, NULL, run, feed) == 0);
}

const struct sink *feed_sink(const struct feed *feed)
{
    return &feed->sink;
}

void feed_ask_to_stop(struct feed *feed)
{
    feed->window.stopping = true;
    office_wake_waiters(feed->intake.office);
}

void feed_free(struct feed *feed)
{
    feed_ask_to_stop(feed);
    pthread_join(feed->thread, NULL);
    window_free(&feed->window);
    sink_file_free(&feed->file);
    arena_free(&feed->texts);
    free(feed);
}
