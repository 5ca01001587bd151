/* template.h - fills in one of our own HTML files. Any thread.
 *
 *   {{name}}                      a string, escaped; nothing if it is absent
 *   {{markup name}}               a string that is HTML already
 *   {{if name}} ... {{end}}       unless the value is absent, false or empty
 *   {{each name}} ... {{end}}     once for each object of an array, whose members become the names
 *
 * Values are never read as template text, whatever they hold. */
#pragma once

#include "base/buffer.h"

#include <jansson.h>

void page_template_fill(struct buffer *out, struct slice template, const json_t *values);

/* Adds `json` as the content of a script element, where character references mean nothing. */
void page_add_json(struct buffer *out, struct slice json);

/* Returns what comes before `mark` (everything, if there is none), and moves `rest` past it. */
struct slice page_template_take(struct slice *rest, struct slice mark);
