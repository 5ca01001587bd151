/* page_source.h - the files of web/buyer, without what only their readers need. Any thread.
 *
 * This is no parser, so the scripts keep to three rules: top-level names differ across the files,
 * no template literal holds another, and no regular expression holds a quote, a space or the start
 * of a comment. */
#pragma once

#include "base/buffer.h"

void page_source_html(struct buffer *out);
void page_source_style(struct buffer *out);

/* All the scripts as one module. */
void page_source_script(struct buffer *out);
