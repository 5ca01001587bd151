/* table.h - rows of text, printed in columns that line up. */
#pragma once

#include "base/buffer.h"

#include <jansson.h>
#include <stdio.h>

enum { TABLE_COLUMNS_MAX = 12 };

struct table {
    const char *alignment; /* An `l` or an `r` for each column. The rest starts zeroed. */
    struct buffer cells;
    size_t cell_count;
    size_t widths[TABLE_COLUMNS_MAX];
};

/* `headings` are words with a space between them. */
struct table table_new(const char *alignment, const char *headings);

/* Adds the next cell, left to right. Control characters are printed as spaces. */
void table_add(struct table *table, const char *text);

/* Adds a cell for each of the object's members that `names` lists, as in "id phase". */
void table_add_members(struct table *table, const json_t *object, const char *names);

/* Prints the rows and frees them. */
void table_finish(struct table *table, FILE *stream);
