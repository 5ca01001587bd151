/* agenda.h - which sale next needs the office's attention. A zeroed agenda is empty. */
#pragma once

#include "base/timestamp.h"

/* Its owner zeroes it, and keeps it in place while it is on an agenda. */
struct appointment {
    int64_t time_ms;
    size_t slot; /* In the heap, from 1; 0 if it is not on the agenda. */
};

struct agenda {
    struct appointment **heap;
    size_t count;
    size_t capacity;
};

/* Adds or moves it. TIME_NEVER takes it off. */
void agenda_set(struct agenda *agenda, struct appointment *appointment, int64_t time_ms);

/* NULL if there is none. */
struct appointment *agenda_first(const struct agenda *agenda);

void agenda_free(struct agenda *agenda);
