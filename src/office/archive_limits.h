/* archive_limits.h - the sizes by which sales leave memory and start-up. Only tests change them,
 * before any sequencer exists, so that a small journal behaves like a large one. */
#pragma once

#include <stddef.h>

/* What reading an entry costs, beside its body. The sizes of histories below include it. */
enum { ENTRY_BYTES = 256 };

struct archive_limits {
    size_t summary_bytes;  /* A history that is shorter is read whole in place of a summary. */
    size_t resting_bytes;  /* Of the finished sales in memory, beside the largest. */
    size_t fetching_bytes; /* Of the sales that are part read, beside one. */
    size_t cached_bytes;   /* Of the summaries and posted states of sales that have left memory. */
    size_t bookmark_bytes; /* The least that a bookmark must save a start. */
    size_t snapshot_bytes; /* The same for a snapshot. */
    size_t snapshot_step_bytes; /* For each table. */
};

extern struct archive_limits archive_limits;
