#include "api/readers.h"

#include "base/check.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

/* How late a wait may end. */
enum { WATCH_MS = 50 };

/* Together well below the admin port's connections, so that payments always get through. */
static const size_t places[READING_KINDS] = {
    [READING_FEED] = 128, [READING_HISTORY] = 64, [READING_EXPORT] = 8};

struct desk {
    struct readers *readers;
    pthread_t thread;
    struct journal *journal; /* Opened at its first use. */
    pthread_cond_t has_work;
    struct command_list ready;
    size_t admitted;
};

struct readers {
    struct office *office;
    const char *store;
    pthread_t watcher;

    pthread_mutex_t lock; /* For all that follows, but the desks' journals. */
    struct desk desks[READING_KINDS];
    pthread_cond_t has_waiting;
    struct command_list waiting;
    bool is_draining;
    bool is_stopping;
};

static void make_ready(struct readers *readers, struct reading *reading)
{
    struct desk *desk = &readers->desks[reading->kind];
    command_list_add(&desk->ready, &reading->link);
    pthread_cond_signal(&desk->has_work);
}

static void wait_or_make_ready(struct readers *readers, struct reading *reading, int64_t now_us)
{
    if (readers->is_draining || reading->seen_entry != office_head(readers->office).number ||
        reading->wait_until_us <= now_us) {
        make_ready(readers, reading);
        return;
    }
    command_list_add(&readers->waiting, &reading->link);
    pthread_cond_signal(&readers->has_waiting);
}

static void review_waiting(struct readers *readers)
{
    int64_t now_us = clock_steady_us();
    for (size_t left = readers->waiting.count; left > 0; left--)
        wait_or_make_ready(readers, (struct reading *)command_list_take(&readers->waiting), now_us);
}

/* It listens to the office only while someone waits, so that otherwise a turn wakes nobody. */
static void *watch(void *context)
{
    struct readers *readers = context;
    pthread_setname_np(pthread_self(), "watcher");
    pthread_mutex_lock(&readers->lock);
    while (!readers->is_stopping) {
        if (readers->waiting.count == 0) {
            pthread_cond_wait(&readers->has_waiting, &readers->lock);
            continue;
        }
        uint64_t known = ((struct reading *)readers->waiting.first)->seen_entry;
        pthread_mutex_unlock(&readers->lock);
        office_await_entry(readers->office, known, WATCH_MS);
        pthread_mutex_lock(&readers->lock);
        review_waiting(readers);
    }
    pthread_mutex_unlock(&readers->lock);
    return NULL;
}

static struct journal *usable_journal(struct desk *desk)
{
    struct error err;
    enum service service = office_service(desk->readers->office);
    if (service == SERVICE_REPLAYING || service == SERVICE_HALTED)
        return NULL;
    if (desk->journal == NULL)
        desk->journal = journal_open(desk->readers->store, JOURNAL_READ, &err);
    if (desk->journal == NULL)
        log_error("%s", err.message);
    return desk->journal;
}

static enum reading_next take_step(struct desk *desk, struct reading *reading, bool is_draining)
{
    struct reader reader = {.journal = usable_journal(desk), .is_draining = is_draining};
    /* A cursor or an order may have come from a node that is a moment ahead. */
    if (!reading->has_caught_up && !office_catch_up(desk->readers->office))
        reader.journal = NULL;
    reading->has_caught_up = true;
    reader.head = office_head(desk->readers->office);
    reading->seen_entry = reader.head.number;
    enum reading_next next = reading->step(reading, &reader);
    if (next == READING_RETURNS)
        reading->on_return(reading);
    return next;
}

static void *work(void *context)
{
    struct desk *desk = context;
    struct readers *readers = desk->readers;
    pthread_setname_np(pthread_self(), "reader");
    pthread_mutex_lock(&readers->lock);
    while (!readers->is_stopping) {
        struct reading *reading = (struct reading *)command_list_take(&desk->ready);
        if (reading == NULL) {
            pthread_cond_wait(&desk->has_work, &readers->lock);
            continue;
        }
        bool is_draining = readers->is_draining;
        pthread_mutex_unlock(&readers->lock);
        enum reading_next next = take_step(desk, reading, is_draining);
        pthread_mutex_lock(&readers->lock);
        if (next == READING_GOES_ON)
            make_ready(readers, reading);
        else if (next == READING_WAITS)
            wait_or_make_ready(readers, reading, clock_steady_us());
    }
    pthread_mutex_unlock(&readers->lock);
    return NULL;
}

struct readers *readers_start(struct office *office, const char *store)
{
    struct readers *readers = memory_zeroed(sizeof *readers);
    readers->office = office;
    readers->store = store;
    pthread_mutex_init(&readers->lock, NULL);
    pthread_cond_init(&readers->has_waiting, NULL);
    for (struct desk *desk = readers->desks; desk < readers->desks + READING_KINDS; desk++) {
        desk->readers = readers;
        pthread_cond_init(&desk->has_work, NULL);
        CHECK(pthread_create(&desk->thread, NULL, work, desk) == 0);
    }
    CHECK(pthread_create(&readers->watcher, NULL, watch, readers) == 0);
    return readers;
}

bool readers_admit(struct readers *readers, enum reading_kind kind)
{
    pthread_mutex_lock(&readers->lock);
    bool has_room = readers->desks[kind].admitted < places[kind];
    readers->desks[kind].admitted += has_room;
    pthread_mutex_unlock(&readers->lock);
    return has_room;
}

void readers_leave(struct readers *readers, enum reading_kind kind)
{
    pthread_mutex_lock(&readers->lock);
    readers->desks[kind].admitted--;
    pthread_mutex_unlock(&readers->lock);
}

void readers_send(struct readers *readers, struct reading *reading)
{
    pthread_mutex_lock(&readers->lock);
    make_ready(readers, reading);
    pthread_mutex_unlock(&readers->lock);
}

void readers_drain(struct readers *readers)
{
    pthread_mutex_lock(&readers->lock);
    readers->is_draining = true;
    review_waiting(readers);
    pthread_mutex_unlock(&readers->lock);
}

void readers_stop(struct readers *readers)
{
    pthread_mutex_lock(&readers->lock);
    readers->is_stopping = true;
    pthread_mutex_unlock(&readers->lock);
    pthread_cond_signal(&readers->has_waiting);
    office_wake_waiters(readers->office);
    pthread_join(readers->watcher, NULL);
    for (struct desk *desk = readers->desks; desk < readers->desks + READING_KINDS; desk++) {
        pthread_cond_signal(&desk->has_work);
        pthread_join(desk->thread, NULL);
        CHECK(desk->admitted == 0);
        journal_close(desk->journal);
        pthread_cond_destroy(&desk->has_work);
    }
    pthread_cond_destroy(&readers->has_waiting);
    pthread_mutex_destroy(&readers->lock);
    free(readers);
}
