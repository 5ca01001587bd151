#include "cli/plan/bench_result.h"

#include "cli/input_file.h"
#include "cli/plan/quantity.h"
#include "cli/terminal.h"

#include <jansson.h>

enum { RESULT_BYTES = 16 * 1024 * 1024 };

static json_t *parse(const char *path, struct slice text)
{
    if (text.size > RESULT_BYTES) {
        terminal_fail("%s is over 16 MiB, so it is not a result of `onsale bench`", path);
        return NULL;
    }
    text = slice_without_mark(text);
    json_error_t error;
    json_t *json = json_loadb(text.data, text.size, JSON_REJECT_DUPLICATES, &error);
    if (json == NULL)
        terminal_fail("%s:%d: %s; --bench takes the JSON that `onsale bench` writes, in UTF-8",
                      path, error.line, error.text);
    return json;
}

static bool read_figure(const char *path, const json_t *json, const char *name, double least,
                        double *value)
{
    const json_t *member = json_object_get(json, name);
    *value = json_number_value(member);
    return (json_is_number(member) && *value >= least && *value <= TYPED_MAX) ||
           terminal_error("%s: %s must be a number from %g to %s, as `onsale bench` writes it",
                          path, name, least, SHOW(TYPED_MAX));
}

static bool shows_speed(const char *path, const json_t *json)
{
    return !json_is_true(json_object_get(json, "held_back")) ||
           terminal_error("%s: the sale's stock or rules held that rehearsal back, so it does not "
                          "show what a node can do; rehearse without --stock, --file and --sale",
                          path);
}

bool bench_result_load(const char *path, struct bench_result *result)
{
    struct buffer text = {0};
    json_t *json =
        input_file_read(path, RESULT_BYTES, &text) ? parse(path, buffer_slice(&text)) : NULL;
    const json_t *knee = json_object_get(json, "knee_per_second");
    bool read = json != NULL && shows_speed(path, json) &&
                read_figure(path, json, "requests_per_second", 1, &result->requests_per_second) &&
                read_figure(path, json, "orders_per_second", 0, &result->orders_per_second) &&
                read_figure(path, json, "p99_ms", 0, &result->p99_ms) &&
                (knee == NULL || json_is_null(knee) ||
                 read_figure(path, json, "knee_per_second", 1, &result->knee_per_second));
    json_decref(json);
    buffer_free(&text);
    return read;
}
