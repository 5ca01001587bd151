/* periodic.h - a thread that takes a step, pauses for as long as the step asks, and repeats. */
#pragma once

#include <stdint.h>

enum { PERIODIC_DONE = -1 };

/* Both functions run on the thread. */
struct periodic_task {
    const char *name; /* Shown in logs. NULL keeps that of the thread that starts it. */
    int64_t first_pause_ms;
    int64_t (*step)(void *context); /* Returns the next pause in milliseconds, or PERIODIC_DONE. */
    void (*finish)(void *context);  /* After the last step. May be NULL. */
};

struct periodic;

struct periodic *periodic_start(struct periodic_task task, void *context);

/* Cuts the current pause, or the one after the current step, to `pause_ms` in all. Any thread may
 * call it. Accepts NULL. */
void periodic_hurry(struct periodic *periodic, int64_t pause_ms);

/* Ends a pause at once, waits for a step and for `finish`, and frees it. Accepts NULL. */
void periodic_stop(struct periodic *periodic);
