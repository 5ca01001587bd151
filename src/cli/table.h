/* table.h - rows of text, printed in columns that line up. */
#pragma once

#include "base/buffer.h"

#include <stdio.h>

enum { TABLE_COLUMNS_MAX = 12 };

struct table {
    const char *alignment; /* An `l` or an `r` for each column. The rest starts zeroed. */
    struct buffer cells;
    size_t cell_count;
    size_t widths[TABLE_COLUMNS_MAX];
};

/* Adds the next cell, left to right. Control characters are printed as spaces. */
void table_add(struct table *table, const char *text);
void table_add_number(struct table *table, int64_t number);

/* Prints the rows and frees them. */
void table_finish(struct table *table, FILE *stream);
