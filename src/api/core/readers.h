/* readers.h - threads that answer requests from the journal, so that neither a loop nor the office
 * waits for a long read. Readings take short steps in turn, and hold no thread while they wait.
 * Any thread may call these. */
#pragma once

#include "office/cluster/shards.h"

struct readers;
struct api_call;

/* Each has a thread and a limit of its own, so that no kind can starve another. */
enum reading_kind { READING_FEED, READING_HISTORY, READING_EXPORT, READING_KINDS };

/* What a step has to work with, of the reading's shard. */
struct reader {
    struct journal *journal;  /* NULL if it cannot be read now. */
    struct journal_head head; /* Nothing beyond it may be shown. */
    uint64_t news;            /* Changes whenever any shard's head does. */
    const struct shards *shards;
    bool is_draining;
};

enum reading_next {
    READING_GOES_ON,
    READING_WAITS, /* For news other than `seen_news`, for `wait_until_us`, or for a drain. */
    READING_RETURNS,
};

/* Its sender owns it, and leaves it alone from sending it until `on_return`. Both functions run on
 * a reader's thread. */
struct reading {
    struct command link; /* First, so that a command_list can hold readings. */
    enum reading_kind kind;
    enum reading_next (*step)(struct reading *reading, const struct reader *reader);
    void (*on_return)(struct reading *reading);
    struct api_call *call; /* For reading_answer. */
    int64_t wait_until_us; /* By the steady clock. */
    uint64_t seen_news;
    uint32_t shard;     /* A step may change it for the next. */
    uint32_t caught_up; /* A bit for each shard. */
};

struct readers *readers_start(struct shards *shards);

/* Takes one of a kind's slots, if any is free. Give it back with readers_leave. */
bool readers_admit(struct readers *readers, enum reading_kind kind);
void readers_leave(struct readers *readers, enum reading_kind kind);

/* Takes back one reading of that kind that `is_unwanted`, between its steps, or returns NULL. It
 * will not return, and the caller has its slot. `is_unwanted` runs under the readers' lock. */
struct reading *readers_withdraw(struct readers *readers, enum reading_kind kind,
                                 bool (*is_unwanted)(const struct reading *reading));

/* The reading has a slot. It may be sent again each time that it has returned. */
void readers_send(struct readers *readers, struct reading *reading);

/* Makes those who wait for news give up, now and from now on, so that the loops can drain. */
void readers_drain(struct readers *readers);

/* Call it once the loops have ended. */
void readers_stop(struct readers *readers);
