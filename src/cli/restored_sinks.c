#include "cli/restored_sinks.h"

#include "base/check.h"
#include "control/sinks.h"
#include "wire/form.h"
#include "wire/sink_file.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

struct reading {
    struct control control;
    int64_t last_ms;
};

static bool read_sinks(void *context, const struct journal_entry *entry, struct error *err)
{
    struct reading *reading = context;
    reading->last_ms = entry->time_ms;
    return entry->stream != JOURNAL_CONTROL_STREAM ||
           control_replay(&reading->control, entry->body,
                          1 << TABLE_SINKS | 1 << TABLE_SINK_CURSORS) ||
           error_set(err, "it holds a fact that this version cannot read");
}

static void set_text(json_t *object, const char *name, struct slice text)
{
    json_object_set_new(object, name, json_stringn(text.data, text.size));
}

/* It starts from what is shown, since the body that was put may be in another encoding or spelling.
 * The caller frees it. */
static char *paused_source(const struct sink_file *file)
{
    json_t *terms = json_loadb(file->shown.data, file->shown.size, 0, NULL);
    set_text(terms, "url", file->url);
    if (file->type == SINK_WEBHOOK)
        set_text(terms, "secret", form_value(file->tree.root, "secret")->text);
    if (file->per_second > 0)
        json_object_set_new(terms, "per_second", json_integer(file->per_second));
    json_object_set_new(terms, "paused", json_true());
    char *source = json_dumps(terms, JSON_COMPACT);
    CHECK(source != NULL);
    json_decref(terms);
    return source;
}

static void put_paused(struct control *control, struct sink sink, const struct sink_file *file,
                       struct undo *undo)
{
    char *source = paused_source(file);
    struct sink_file paused;
    sink.source = slice_of(source);
    CHECK(sink_file_read(sink.source, &paused, &(struct field_errors){0}));
    sink.shown = buffer_slice(&paused.shown);
    sinks_put(control, &sink, undo);
    sink_file_free(&paused);
    free(source);
}

static void pause_sink(struct control *control, struct sink sink, int64_t now_ms, struct undo *undo)
{
    struct sink_progress progress = sink_progress_get(control, sink.name);
    progress.error = SLICE(SINK_RESTORED);
    progress.error_ms = now_ms;
    sink_progress_put(control, sink.name, &progress, undo);

    /* One that cannot be read sends nothing until it is put again. */
    struct sink_file file;
    if (sink_file_read_stored(sink.source, sink.shown, &file))
        put_paused(control, sink, &file, undo);
    sink_file_free(&file);
}

static bool pause_all(struct journal *journal, struct journal_head head, struct reading *reading,
                      struct error *err)
{
    struct control *control = &reading->control;
    struct undo undo = {0};
    for (uint32_t i = 0; i < control_count(control, TABLE_SINKS); i++)
        pause_sink(control, sinks_at(control, i), journal_now_ms(journal), &undo);
    undo_keep(&undo);
    undo_free(&undo);

    /* A later time would hide the outage, for which the next server must extend the holds. */
    struct journal_entry entry = {.stream = JOURNAL_CONTROL_STREAM,
                                  .time_ms = reading->last_ms,
                                  .body = buffer_slice(&control->unwritten)};
    if (!journal_amend(journal, head, &entry, err))
        return false;
    for (uint32_t i = 0; i < control_count(control, TABLE_SINKS); i++)
        printf("Sink %.*s is paused: " SINK_RESTORED ".\n", SLICE_ARGS(sinks_at(control, i).name));
    puts(SINK_RESTORED_ADVICE ".");
    return true;
}

bool restored_sinks_pause(struct journal *journal, struct error *err)
{
    struct reading reading = {0};
    struct journal_head head = {0};
    bool done = journal_read_all(journal, &head, read_sinks, &reading, err) &&
                (control_count(&reading.control, TABLE_SINKS) == 0 ||
                 pause_all(journal, head, &reading, err));
    control_free(&reading.control);
    return done;
}
