/* sheet.h - reads a table as spreadsheets save it: UTF-8 or UTF-16, split by commas, semicolons,
 * tabs or bars, perhaps with a sep= line, a title above the header and empty rows. Any thread. */
#pragma once

#include "wire/field_errors.h"

enum { SHEET_COLUMNS_MAX = 16 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct sheet_column {
    const char *const *headings;

    /* If the column is absent, and a word of an unknown heading starts with one of these, the file
     * is refused: to ignore that column might change what it means. May be NULL. */
    const char *const *hints;
};

struct sheet_form {
    /* The first is required, and its heading marks the header row. */
    const struct sheet_column *columns;
    size_t column_count;

    /* `cells` are in the form's order: trimmed, valid UTF-8, and without the apostrophe that keeps
     * a cell as text. They last until it returns. */
    void (*take_row)(void *context, const struct slice *cells, int line,
                     struct field_errors *errors);

    bool needs_header;      /* Otherwise a file of one column can do without. */
    struct buffer *ignored; /* Gets the headings of other columns, as packed texts. May be NULL. */
};

/* Adds to `errors`, and stops when they are full. */
void sheet_read(const struct sheet_form *form, struct slice bytes, void *context,
                struct field_errors *errors);
