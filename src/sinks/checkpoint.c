#include "sinks/checkpoint.h"

#include "base/check.h"
#include "base/memory.h"
#include "base/sha256.h"

#include <stdlib.h>

/* A word that differs between any two sinks that want different events. */
static uint64_t filter_word(const struct sink_file *file)
{
    struct buffer text = {0};
    pack_number(&text, file->rehearsals);
    for (unsigned type = 0; type < EVENT_TYPES; type++)
        pack_number(&text, !file->events.is_limited || file->events.has[type]);
    for (size_t i = 0; i < file->sales.count; i++)
        pack_text(&text, file->sales.names[i]);
    struct sha256 hash = sha256_of(buffer_slice(&text));
    buffer_free(&text);
    return unpack_word(&(struct unpacker){.rest = sha256_slice(&hash)});
}

static bool is_covered(const struct window *window, const struct message *message)
{
    for (; message != NULL; message = message->follower)
        if (!message_is_replay(message) &&
            cursor_is_before(message->before, window->marks[message->type]))
            return true;
    return false;
}

static void pack_pending(struct buffer *out, const struct window *window)
{
    struct checkpoint_event pending[WINDOW_MESSAGES_MAX];
    size_t count = 0;
    for (size_t i = 0; i < window->count; i++) {
        const struct message *message = window->messages[i];
        if (message_is_pending(message) && !message_is_replay(message) &&
            is_covered(window, message))
            pending[count++] = (struct checkpoint_event){message->before, message->priority};
    }
    qsort(pending, count, sizeof *pending, cursor_compare);
    uint64_t entry = 0;
    for (size_t i = 0; i < count; entry = pending[i++].position.entry) {
        pack_number(out, pending[i].position.entry - entry);
        pack_number(out, pending[i].position.events);
        pack_number(out, pending[i].priority);
    }
}

void checkpoint_pack(struct buffer *out, const struct sink_file *file, const struct window *window,
                     struct cursor cursor)
{
    struct buffer marks = {0};
    for (unsigned type = 0; type < EVENT_TYPES; type++) {
        if (cursor_is_before(cursor, window->marks[type])) {
            pack_number(&marks, type);
            pack_number(&marks, window->marks[type].entry);
            pack_number(&marks, window->marks[type].events);
        }
    }
    if (marks.size > 0) {
        pack_word(out, filter_word(file));
        pack_text(out, buffer_slice(&marks));
        pack_pending(out, window);
    }
    buffer_free(&marks);
}

static bool unpack_marks(struct slice packed, struct checkpoint *checkpoint)
{
    struct unpacker in = {.rest = packed};
    while (in.rest.size > 0) {
        struct cursor *mark = &checkpoint->marks[unpack_number(&in, EVENT_TYPES - 1)];
        mark->entry = unpack_number(&in, INT64_MAX);
        mark->events = (uint32_t)unpack_number(&in, UINT32_MAX);
        if (cursor_is_before(checkpoint->end, *mark))
            checkpoint->end = *mark;
    }
    return !in.failed;
}

static bool unpack_pending(struct unpacker *in, struct checkpoint *checkpoint)
{
    uint64_t entry = 0;
    while (in->rest.size > 0 && checkpoint->count < COUNT_OF(checkpoint->pending)) {
        struct checkpoint_event *event = &checkpoint->pending[checkpoint->count++];
        event->position.entry = entry += unpack_number(in, INT64_MAX);
        event->position.events = (uint32_t)unpack_number(in, UINT32_MAX);
        event->priority = (enum priority)unpack_number(in, PRIORITY_ORDINARY);
    }
    return unpack_finished(in);
}

struct checkpoint *checkpoint_unpack(struct slice packed, const struct sink_file *file)
{
    struct unpacker in = {.rest = packed};
    if (packed.size == 0 || unpack_word(&in) != filter_word(file))
        return NULL;
    struct checkpoint *checkpoint = memory_zeroed(sizeof *checkpoint);
    if (unpack_marks(unpack_text(&in, SIZE_MAX), checkpoint) && unpack_pending(&in, checkpoint))
        return checkpoint;
    free(checkpoint);
    return NULL;
}
