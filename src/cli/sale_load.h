/* sale_load.h - a sale file on disk. */
#pragma once

#include "wire/sale_file.h"

/* The caller releases the definition, and `file` keeps only its `id`. Returns NULL after saying on
 * stderr what is wrong, each error as SOURCE:LINE: field: detail. */
const struct definition *sale_load_text(const char *source, struct slice text,
                                        enum sale_file_format format, struct sale_file *file);

/* The same for `path`, or standard input for "-": JSON if its name ends in .json, else YAML. */
const struct definition *sale_load_definition(const char *path, struct sale_file *file);

/* The file's name without its folder and extension. Borrows from `path`. */
struct slice sale_load_stem(const char *path);
