#include "cli/table.h"

#include "base/check.h"
#include "cli/terminal.h"

#include <inttypes.h>

enum { GAP = 2 };

/* Widths are counted in bytes, so text that may not be ASCII belongs in the last column. */
void table_add(struct table *table, const char *text)
{
    size_t column = table->cell_count++ % strlen(table->alignment);
    CHECK(column < TABLE_COLUMNS_MAX);
    size_t width = strlen(text);
    if (width > table->widths[column])
        table->widths[column] = width;
    buffer_add_text(&table->cells, text);
    buffer_add_byte(&table->cells, '\0');
}

void table_add_number(struct table *table, int64_t number)
{
    char text[sizeof "-9223372036854775808"];
    snprintf(text, sizeof text, "%" PRId64, number);
    table_add(table, text);
}

void table_finish(struct table *table, FILE *stream)
{
    size_t columns = strlen(table->alignment);
    struct slice rest = buffer_slice(&table->cells);
    size_t owed = 0; /* Spaces wait for the next text, so that no line ends with them. */
    for (size_t i = 0; i < table->cell_count; i++) {
        size_t column = i % columns;
        struct slice cell = slice_cut(&rest, '\0');
        size_t padding = table->widths[column] - cell.size;
        size_t before = table->alignment[column] == 'r' ? padding : 0;
        owed += before;
        if (cell.size > 0) {
            fprintf(stream, "%*s", (int)owed, "");
            terminal_print(stream, cell);
            owed = 0;
        }
        owed += padding - before + GAP;
        if (column == columns - 1) {
            fputc('\n', stream);
            owed = 0;
        }
    }
    buffer_free(&table->cells);
}
