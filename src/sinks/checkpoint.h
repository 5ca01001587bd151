/* checkpoint.h - which events beyond its cursor a webhook has settled, in a few bytes, so that
 * its next worker need not send them again.
 *
 * Each type of event has a mark, and every event of that type before the mark has been taken into
 * the window. An order's events are taken in order, so the same holds for whatever comes before
 * such an event in its order. All these are "covered". A checkpoint is the marks, and a list of the
 * covered events that are still pending. Every other covered event is settled. */
#pragma once

#include "sinks/window.h"
#include "wire/sink_file.h"

struct checkpoint_event {
    struct cursor position; /* First, for cursor_compare. */
    enum priority priority;
};

/* Its cursors have no checksums. */
struct checkpoint {
    struct cursor marks[EVENT_TYPES];
    struct cursor end; /* The furthest mark. */
    size_t count;
    struct checkpoint_event pending[WINDOW_MESSAGES_MAX - REPLAY_MESSAGES_MAX]; /* Rising. */
};

/* Writes nothing if `cursor` says it all. */
void checkpoint_pack(struct buffer *out, const struct sink_file *file, const struct window *window,
                     struct cursor cursor);

/* NULL if there is none, or if it was made for another choice of events: the marks would then cover
 * events that were never taken. The caller frees it. */
struct checkpoint *checkpoint_unpack(struct slice packed, const struct sink_file *file);
