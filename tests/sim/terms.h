/* terms.h - makes up definitions of sales, small and brief enough to sell out and end in one run.
 */
#pragma once

#include "request.h"

/* Long documents make the journal large enough for a bookmark. */
struct terms terms_invent(bool has_long_document);

/* The same terms, usually with one thing changed. */
struct terms terms_edit(struct terms terms);
