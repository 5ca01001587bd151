#include "import/sheet.h"

#include "base/pack.h"
#include "base/utf8.h"
#include "wire/spelling.h"
#include "wire/tree.h"

#include <csv.h>
#include <ctype.h>

enum { HEADER_LINES_MAX = 30, LINE_BYTES_MAX = 64 * 1024, NO_CELL = -1 };

static const char separators[] = ",;\t|";

struct sheet {
    struct field_errors *errors;
    const struct sheet_form *form;
    void *context;
    bool is_probing; /* Then it only looks for the header. */
    bool has_header;
    bool has_rows;
    int header_width; /* 0 if the file is one column with no header. */
    int positions[SHEET_COLUMNS_MAX];
    char separator;
    struct buffer first_heading;

    /* The widest row above the header that has no space in it, and so is not like a title. */
    int bare_line;
    int bare_width;

    /* The row being read. */
    int line;
    int width;  /* In cells. */
    int filled; /* Up to the last that is not empty. */
    const char *repeated;
    bool has_space;
    bool is_fence;
    struct buffer unknown; /* The cells that are no known heading, as packed texts. */
    struct buffer cells[SHEET_COLUMNS_MAX];
};

static struct slice trimmed(struct slice text)
{
    static const char *const blanks[] = {" ", "\t", "\u00a0", "\u200b", "\u3000", "\ufeff"};
    for (size_t i = 0; i < sizeof blanks / sizeof *blanks;) {
        struct slice blank = slice_of(blanks[i]);
        size_t before = text.size;
        if (slice_starts_with(text, blank))
            text = slice_after(text, blank.size);
        if (text.size >= blank.size &&
            slice_equal(slice_after(text, text.size - blank.size), blank))
            text.size -= blank.size;
        i = text.size < before ? 0 : i + 1;
    }
    return text;
}

static bool is_heading(struct slice text, const char *const *headings)
{
    return spelling_find(text, headings) != SPELLING_FAR;
}

static void on_cell(void *bytes, size_t size, void *context)
{
    struct sheet *sheet = context;
    struct slice text = trimmed((struct slice){bytes, size});
    if (sheet->width == 0)
        sheet->is_fence = slice_starts_with(text, SLICE("```"));
    bool is_known = false;
    for (size_t i = 0; i < sheet->form->column_count; i++) {
        if (!sheet->has_header && is_heading(text, sheet->form->columns[i].headings)) {
            if (sheet->positions[i] != NO_CELL)
                sheet->repeated = sheet->form->columns[i].headings[0];
            sheet->positions[i] = sheet->width;
            is_known = true;
        }
        if (sheet->positions[i] == sheet->width)
            buffer_add(&sheet->cells[i], text);
    }
    if (!sheet->has_header && !is_known && text.size > 0) {
        pack_text(&sheet->unknown, text);
        sheet->has_space |= slice_has_any(text, " ");
    }
    sheet->width++;
    if (text.size > 0)
        sheet->filled = sheet->width;
}

static bool is_text(struct slice cell)
{
    return cell.size == 0 || (utf8_is_valid(cell) && memchr(cell.data, 0, cell.size) == NULL);
}

static bool is_like_title(struct buffer *cell)
{
    static const char *const headings[] = {"id", "ids", "email", "name", "username", NULL};
    return strchr(buffer_text(cell), ' ') != NULL || is_heading(buffer_slice(cell), headings);
}

static bool is_marked_as_text(const struct buffer *cell)
{
    return slice_starts_with(buffer_slice(cell), SLICE("'"));
}

/* Files that were joined repeat the header. An apostrophe keeps a value that is spelled like it. */
static bool repeats_header(struct sheet *sheet)
{
    return sheet->header_width > 0 &&
           is_marked_as_text(&sheet->cells[0]) == is_marked_as_text(&sheet->first_heading) &&
           spelling_matches(buffer_slice(&sheet->cells[0]), buffer_text(&sheet->first_heading));
}

static void hand_over_row(struct sheet *sheet)
{
    const struct sheet_form *form = sheet->form;
    struct field_errors *errors = sheet->errors;
    struct slice cells[SHEET_COLUMNS_MAX] = {0};
    if (sheet->header_width == 0 && sheet->filled > 1) {
        field_errors_add(errors, sheet->line, "",
                         "there are several columns, so a header row must name one of them \"%s\"",
                         form->columns[0].headings[0]);
        return;
    }
    if (sheet->header_width > 0 && sheet->filled > sheet->header_width) {
        field_errors_add(
            errors, sheet->line, "",
            "the row has more cells than the header; quote a cell that has a separator");
        return;
    }
    if (sheet->header_width == 0 && !sheet->has_rows && is_like_title(&sheet->cells[0]))
        field_errors_add(
            errors, sheet->line, "",
            "this could be a title or a heading; put a line \"%s\" above the first value",
            form->columns[0].headings[0]);
    sheet->has_rows = true;
    for (size_t i = 0; i < form->column_count; i++) {
        cells[i] = buffer_slice(&sheet->cells[i]);
        if (is_marked_as_text(&sheet->cells[i]))
            cells[i] = slice_after(cells[i], 1);
        if (!is_text(cells[i])) {
            field_errors_add(errors, sheet->line, form->columns[i].headings[0],
                             "has a zero byte or is not UTF-8; save the file as CSV UTF-8");
            return;
        }
    }
    /* A pasted file may end with a code fence. */
    if (!repeats_header(sheet) && !sheet->is_fence)
        form->take_row(sheet->context, cells, sheet->line, errors);
}

static void forget_positions(struct sheet *sheet)
{
    for (size_t i = 0; i < SHEET_COLUMNS_MAX; i++)
        sheet->positions[i] = NO_CELL;
    sheet->repeated = NULL;
}

static bool has_hint(struct slice heading, const struct sheet_column *column)
{
    for (size_t at = 0; at < heading.size; at++) {
        const unsigned char *letter = (const unsigned char *)heading.data + at;
        if (at > 0 && isalpha(letter[-1]) && islower(letter[0]))
            continue;
        struct slice rest = slice_after(heading, at);
        if (slice_take_any(&rest, column->hints))
            return true;
    }
    return spelling_distance(heading, column->headings[0]) != SPELLING_FAR;
}

static void check_unknown_heading(struct sheet *sheet, struct slice heading)
{
    const struct sheet_form *form = sheet->form;
    if (!is_text(heading)) {
        field_errors_add(sheet->errors, sheet->line, "",
                         "a heading is not UTF-8; save the file as CSV UTF-8");
        return;
    }
    for (size_t i = 0; i < form->column_count; i++) {
        const struct sheet_column *column = &form->columns[i];
        if (sheet->positions[i] == NO_CELL && column->hints != NULL && has_hint(heading, column)) {
            field_errors_add(sheet->errors, sheet->line, column->headings[0],
                             "the column \"%.*s\" could be this one; head it \"%s\" if so, and "
                             "otherwise remove it",
                             SLICE_ARGS(heading), column->headings[0]);
            return;
        }
    }
    if (form->ignored != NULL)
        pack_text(form->ignored, heading);
}

static void check_header(struct sheet *sheet)
{
    buffer_add(&sheet->first_heading, buffer_slice(&sheet->cells[0]));
    if (sheet->repeated != NULL)
        field_errors_add(sheet->errors, sheet->line, sheet->repeated,
                         "two columns could be this one; remove or rename the other");
    if (sheet->bare_width >= (sheet->separator == '|' ? 1 : sheet->filled))
        field_errors_add(
            sheet->errors, sheet->line, "",
            "\"%s\" could be a heading, but line %d above it looks like a value; make the "
            "header the first line",
            buffer_text(&sheet->first_heading), sheet->bare_line);
    for (struct unpacker in = {.rest = buffer_slice(&sheet->unknown)}; in.rest.size > 0;)
        check_unknown_heading(sheet, unpack_text(&in, SIZE_MAX));
}

static void note_row_above_header(struct sheet *sheet)
{
    if (!sheet->is_probing && !sheet->has_space && !sheet->is_fence &&
        sheet->filled > sheet->bare_width) {
        sheet->bare_line = sheet->line;
        sheet->bare_width = sheet->filled;
    }
    forget_positions(sheet);
}

static void on_row(int ending, void *context)
{
    struct sheet *sheet = context;
    (void)ending;
    if (sheet->has_header) {
        if (!sheet->is_probing && sheet->filled > 0)
            hand_over_row(sheet);
    } else if (sheet->positions[0] == NO_CELL) {
        note_row_above_header(sheet);
    } else {
        sheet->has_header = true;
        sheet->header_width = sheet->width;
        if (!sheet->is_probing)
            check_header(sheet);
    }
    sheet->width = sheet->filled = 0;
    sheet->has_space = false;
    sheet->unknown.size = 0;
    for (size_t i = 0; i < sheet->form->column_count; i++)
        sheet->cells[i].size = 0;
}

/* With its ending, which may be a lone CR. */
static struct slice take_line(struct slice *rest)
{
    size_t size = 0;
    while (size < rest->size && rest->data[size] != '\n' && rest->data[size] != '\r')
        size++;
    if (slice_starts_with(slice_after(*rest, size), SLICE("\r\n")))
        size++;
    struct slice line = {rest->data, size < rest->size ? size + 1 : size};
    *rest = slice_after(*rest, line.size);
    return line;
}

/* Spaces around a quoted cell are dropped, but a tab may be the separator. */
static int is_space(unsigned char byte)
{
    return byte == ' ';
}

static void parse(struct sheet *sheet, struct slice text, char separator)
{
    struct csv_parser parser;
    sheet->separator = separator;
    csv_init(&parser, CSV_STRICT_FINI | CSV_STRICT);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_space_func(&parser, is_space);
    bool is_sound = true;
    for (sheet->line = 0; is_sound && text.size > 0;) {
        if (sheet->errors->count == FIELD_ERRORS_MAX ||
            (sheet->is_probing && (sheet->has_header || sheet->line == HEADER_LINES_MAX)))
            break;
        struct slice line = take_line(&text);
        sheet->line++;
        is_sound = line.size <= LINE_BYTES_MAX &&
                   csv_parse(&parser, line.data, line.size, on_cell, on_row, sheet) == line.size;
    }
    is_sound = is_sound && (text.size > 0 || csv_fini(&parser, on_cell, on_row, sheet) == 0);
    if (!is_sound && !sheet->is_probing)
        field_errors_add(sheet->errors, sheet->line, "",
                         "a quote is stray or never closed, or the line is over 64 KB");
    csv_free(&parser);
}

static void rewind_sheet(struct sheet *sheet)
{
    sheet->has_header = true; /* So that what is left of a row is dropped. */
    sheet->filled = 0;
    on_row(0, sheet);
    sheet->has_header = false;
    sheet->header_width = 0;
    forget_positions(sheet);
}

/* The separator under which the header is widest, or 0 if there is no header. */
static char find_separator(struct sheet *sheet, struct slice text, struct slice choices)
{
    char best = 0;
    int best_width = 0;
    sheet->is_probing = true;
    for (size_t i = 0; i < choices.size; i++) {
        rewind_sheet(sheet);
        parse(sheet, text, choices.data[i]);
        if (sheet->header_width > best_width) {
            best = choices.data[i];
            best_width = sheet->header_width;
        }
    }
    rewind_sheet(sheet);
    sheet->is_probing = false;
    return best;
}

/* With no header, a bar is part of an id such as auth0|123. */
static char first_separator(struct slice text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == ',' || text.data[i] == ';' || text.data[i] == '\t')
            return text.data[i];
    return ',';
}

static bool read_text(struct sheet *sheet, struct slice text)
{
    struct slice choices = slice_of(separators);
    if (text.size > 4 && slice_take_word(&text, "sep=")) {
        choices = slice_first(text, 1);
        text = slice_after(text, 1);
    }
    char separator = find_separator(sheet, text, choices);
    if (separator == 0 && sheet->form->needs_header)
        return field_errors_add(
            sheet->errors, 0, "",
            "there is no header row with a column \"%s\" in the first %d lines; "
            "add or rename it, and save the file as CSV UTF-8",
            sheet->form->columns[0].headings[0], HEADER_LINES_MAX);
    if (separator == 0) {
        sheet->has_header = true;
        sheet->positions[0] = 0;
        separator = (char)(choices.size == 1 ? choices.data[0] : first_separator(text));
    }
    parse(sheet, text, separator);
    return true;
}

void sheet_read(const struct sheet_form *form, struct slice bytes, void *context,
                struct field_errors *errors)
{
    struct sheet sheet = {.errors = errors, .form = form, .context = context};
    struct buffer room = {0};
    if (text_decode(&bytes, &room, errors))
        read_text(&sheet, bytes);
    buffer_free(&room);
    for (size_t i = 0; i < form->column_count; i++)
        buffer_free(&sheet.cells[i]);
    buffer_free(&sheet.first_heading);
    buffer_free(&sheet.unknown);
}
