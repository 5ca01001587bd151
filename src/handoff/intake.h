/* intake.h - from the journal into one sink's window. It belongs to that sink's thread. */
#pragma once

#include "control/sinks.h"
#include "handoff/outlet.h"
#include "office/office.h"

/* A place in the journal, and how many wanted events lie between the start and there. */
struct milestone {
    struct cursor cursor;
    uint64_t wanted;
};

struct intake {
    struct office *office;
    const char *store;
    const struct sink_file *file;
    const struct outlet_type *type;
    void *outlet;
    struct window *window;

    struct journal *journal;  /* Opened when it is first needed. */
    struct milestone taken;   /* Into the window. */
    struct milestone counted; /* Runs ahead of a full window, to measure the backlog. */
    uint64_t events_read;     /* Wanted or not. */
    uint64_t failures_seen;   /* The table's count of changes when its replays were last taken. */
    int64_t resumes_us;
};

/* Each of these notes any trouble in the window. */

/* True if there is more to read at once. */
bool intake_fill(struct intake *intake);

/* Adds the failures that the operator has asked to have sent again. */
void intake_take_replays(struct intake *intake, struct slice name);

/* How many wanted events lie beyond the window. A long backlog is counted over several calls. */
uint64_t intake_count_ahead(struct intake *intake);
