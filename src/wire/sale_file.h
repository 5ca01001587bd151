/* sale_file.h - a sale's definition as people write it. Any thread. */
#pragma once

#include "sale/definition.h"
#include "wire/mistakes.h"

enum sale_file_format { SALE_FILE_JSON, SALE_FILE_YAML };

struct sale_file {
    char id[SALE_NAME_BYTES + 1]; /* Its `id` field, or empty. Not part of the document. */
    struct buffer packed;         /* For definition_unpack. The caller frees it. */
};

/* Checks everything that can be checked without the sale's history, and fills in the defaults.
 * The same meaning always gives the same bytes, and the document can be read again by this. */
bool sale_file_read(struct slice text, enum sale_file_format format, struct sale_file *file,
                    struct mistakes *mistakes);
