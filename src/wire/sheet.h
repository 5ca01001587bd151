/* sheet.h - reads a table as spreadsheets save it: UTF-8 or UTF-16, split by commas, semicolons,
 * tabs or bars, perhaps with a sep= line, a title above the header and empty rows. Any thread. */
#pragma once

#include "wire/mistakes.h"

enum { SHEET_COLUMNS_MAX = 16 };

struct sheet_form {
    /* For each column, the headings that it may have and then NULL. The first column is required,
     * and its heading marks the header row. A file of one column needs no header. */
    const char *const *const *headings;
    size_t column_count;

    /* `cells` are in the form's order: trimmed, valid UTF-8, and without the apostrophe that keeps
     * a cell as text. They last until it returns. */
    void (*take_row)(void *context, const struct slice *cells, int line, struct mistakes *mistakes);
};

/* Adds to `mistakes`, and stops when they are full. */
void sheet_read(const struct sheet_form *form, struct slice bytes, void *context,
                struct mistakes *mistakes);
