/* sale_load.h - a sale file on disk. */
#pragma once

#include "wire/sale_file.h"

/* Reads `path`, or standard input for "-": as JSON if its name ends in .json, else as YAML. Says on
 * stderr what is wrong, each error as FILE:LINE: field: detail. */
bool sale_load(const char *path, struct sale_file *file);

/* The same, unpacked, or NULL. The caller releases it. `file` keeps only its `id`. */
const struct definition *sale_load_definition(const char *path, struct sale_file *file);

/* The file's name without its folder and extension. Borrows from `path`. */
struct slice sale_load_stem(const char *path);
