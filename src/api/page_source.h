/* page_source.h - the files of web/buyer, without what only their readers need. Any thread.
 *
 * This goes line by line and parses nothing, so those files keep to three rules: a comment has its
 * lines to itself, no string spans lines, and top-level names differ across the scripts. */
#pragma once

#include "base/buffer.h"

void page_source_html(struct buffer *out);
void page_source_style(struct buffer *out);

/* All the scripts as one module. */
void page_source_script(struct buffer *out);
