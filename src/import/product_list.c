#include "import/product_list.h"

#include "base/json_writer.h"
#include "import/product_columns.h"
#include "import/sheet_date.h"
#include "import/sheet_number.h"
#include "wire/spelling.h"

enum { QUOTED_BYTES = 40 };

_Static_assert(COLUMN_COUNT - COLUMN_OPENS_AT == BATCH_UTC_OFFSET, "an option for each column");

struct row {
    size_t offset; /* Of its packed cells. */
    int line;
    bool is_first;    /* Of its sale. */
    struct row *next; /* Of the same sale. */
};

/* All rows are read before any is judged, since the last may show how the first is meant. */
struct list {
    struct sale_batch *batch;
    struct field_errors *errors;
    struct buffer cells;
    struct chunk_array rows;
    bool is_filled[COLUMN_COUNT]; /* In any row. */
    unsigned marks;
    unsigned orders;
    bool has_given_up; /* Every further sale would have the same error. */
    struct buffer json;
    struct buffer respelt;
};

/* One sale's rows, gathered. */
struct product {
    struct slice cells[COLUMN_COUNT];
    int lines[COLUMN_COUNT];
};

static const char *name_of(enum product_column column)
{
    return product_columns[column].headings[0];
}

static bool is_time(enum product_column column)
{
    return column == COLUMN_OPENS_AT || column == COLUMN_CLOSES_AT;
}

static bool is_number(enum product_column column)
{
    return column == COLUMN_PRICE || column == COLUMN_STOCK || column == COLUMN_LIMIT_PER_BUYER ||
           column == COLUMN_HOLD_SECONDS;
}

static void take_row(void *context, const struct slice *cells, int line,
                     struct field_errors *errors)
{
    struct list *list = context;
    if (list->rows.count == PRODUCT_ROWS_MAX) {
        if (errors->count == 0)
            field_errors_add(errors, line, "", "a file can have at most %d rows; split it",
                             PRODUCT_ROWS_MAX);
        return;
    }
    *(struct row *)chunk_array_add(&list->rows) =
        (struct row){.offset = list->cells.size, .line = line};
    for (enum product_column column = 0; column < COLUMN_COUNT; column++) {
        pack_text(&list->cells, cells[column]);
        list->is_filled[column] |= cells[column].size > 0;
        list->marks |= is_number(column) ? sheet_number_mark(cells[column]) : 0;
        list->orders |= is_time(column) ? sheet_date_order(cells[column]) : 0;
    }
}

static void unpack_row(const struct list *list, const struct row *row, struct slice *cells)
{
    struct unpacker in = {.rest = slice_after(buffer_slice(&list->cells), row->offset)};
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        cells[i] = unpack_text(&in, SIZE_MAX);
    if (!list->is_filled[COLUMN_ID])
        cells[COLUMN_ID] = cells[COLUMN_SKU];
    else if (!list->is_filled[COLUMN_ITEM])
        cells[COLUMN_ITEM] = cells[COLUMN_SKU];
}

static bool has_items(const struct list *list)
{
    return list->is_filled[COLUMN_ITEM] ||
           (list->is_filled[COLUMN_ID] && list->is_filled[COLUMN_SKU]);
}

static void link_rows(struct list *list)
{
    struct map last_rows = {0};
    for (uint32_t i = 0; i < list->rows.count; i++) {
        struct row *row = chunk_array_at(&list->rows, i);
        struct slice cells[COLUMN_COUNT];
        unpack_row(list, row, cells);
        struct row *last = has_items(list) && cells[COLUMN_ID].size > 0
                               ? map_put(&last_rows, cells[COLUMN_ID], row)
                               : NULL;
        row->is_first = last == NULL;
        if (last != NULL)
            last->next = row;
    }
    map_free(&last_rows, NULL);
}

static bool refuse_cell(struct list *list, int line, enum product_column column, struct slice cell,
                        const char *fault)
{
    cell = slice_first(cell, QUOTED_BYTES);
    list->has_given_up |= line == 0;
    return field_errors_add(list->errors, line, name_of(column), "\"%.*s\" %s", SLICE_ARGS(cell),
                            fault);
}

/* A value that was given as an option has line 0. */
static bool gather(struct list *list, const struct row *first, struct product *product)
{
    for (const struct row *row = first; row != NULL; row = row->next) {
        struct slice cells[COLUMN_COUNT];
        unpack_row(list, row, cells);
        for (enum product_column column = COLUMN_ID; column < COLUMN_COUNT; column++) {
            if (product->cells[column].size == 0) {
                product->cells[column] = cells[column];
                product->lines[column] = cells[column].size > 0 ? row->line : first->line;
            } else if (cells[column].size > 0 &&
                       !slice_equal(cells[column], product->cells[column])) {
                return refuse_cell(list, row->line, column, cells[column],
                                   "differs from an earlier row of the same sale; make them agree, "
                                   "and name each item in an item_name column");
            }
        }
    }
    for (enum product_column column = COLUMN_OPENS_AT; column < COLUMN_COUNT; column++) {
        struct slice option = list->batch->options[column - COLUMN_OPENS_AT];
        if (product->cells[column].size == 0 && option.size > 0) {
            product->cells[column] = option;
            product->lines[column] = 0;
        }
    }
    return true;
}

static bool add_cell(struct list *list, enum product_column column, struct slice cell, int line,
                     struct slice currency)
{
    if (cell.size == 0)
        return true;
    const struct slice *options = list->batch->options;
    /* The file's conventions say nothing of whoever typed an option. */
    unsigned orders = line > 0 || options[BATCH_DATE_ORDER].size > 0 ? list->orders : 0;
    const char *fault = NULL;
    list->respelt.size = 0;
    if (is_time(column))
        fault = sheet_date_respell(&list->respelt, cell, orders, options[BATCH_UTC_OFFSET]);
    else if (is_number(column) && line > 0)
        fault = sheet_number_respell(&list->respelt, cell, list->marks, currency);
    else
        buffer_add(&list->respelt, cell);
    json_put_string(&list->json, name_of(column), buffer_slice(&list->respelt));
    return fault == NULL || refuse_cell(list, line, column, cell, fault);
}

static bool add_item(struct list *list, const struct row *row, const struct product *product)
{
    struct slice cells[COLUMN_COUNT];
    unpack_row(list, row, cells);
    buffer_add_text(json_key(&list->json, NULL), "\n{");
    json_put_string(&list->json, "id", has_items(list) ? cells[COLUMN_ITEM] : SLICE("item"));
    bool is_named = has_items(list) || cells[COLUMN_ITEM_NAME].size > 0;
    json_put_string(&list->json, "name", cells[is_named ? COLUMN_ITEM_NAME : COLUMN_TITLE]);
    bool is_sound = add_cell(list, COLUMN_STOCK, cells[COLUMN_STOCK], row->line, SLICE(""));
    /* With no currency a sign cannot be judged, and the lack is reported by itself. */
    struct slice currency = product->cells[COLUMN_CURRENCY];
    is_sound &= add_cell(list, COLUMN_PRICE, currency.size > 0 ? cells[COLUMN_PRICE] : SLICE("0"),
                         row->line, currency);
    json_close(&list->json, '}');
    return is_sound;
}

/* The JSON has the sale's fields on its first line, and then an item a line. */
static void report(struct list *list, const struct row *row, const struct product *product,
                   const struct field_error *error)
{
    for (int line = 2; line < error->line && row->next != NULL; line++)
        row = row->next;
    int line = row->line;
    const char *dot = strchr(error->field, '.');
    const char *field = dot != NULL ? dot + 1 : error->field;
    if (dot != NULL && strcmp(field, "id") == 0)
        field = name_of(COLUMN_ITEM);
    for (enum product_column column = COLUMN_ID; dot == NULL && column < COLUMN_COUNT; column++)
        if (strcmp(field, name_of(column)) == 0)
            line = product->lines[column];
    list->has_given_up |= line == 0;
    if (strcmp(field, name_of(COLUMN_ITEM)) == 0 && strstr(error->detail, "already used") != NULL)
        field_errors_add(list->errors, line, field,
                         "is already used in an earlier row of this sale");
    else
        field_errors_add(list->errors, line > 0 ? line : row->line, field, "%s", error->detail);
}

static void add_sale(struct list *list, const struct row *first)
{
    struct product product = {0};
    if (!gather(list, first, &product))
        return;
    bool is_sound = true;
    list->json.size = 0;
    json_begin(&list->json);
    for (enum product_column column = COLUMN_ID; column < COLUMN_COUNT; column++)
        is_sound &= add_cell(list, column, product.cells[column], product.lines[column], SLICE(""));
    json_open(&list->json, "items", '[');
    for (const struct row *row = first; row != NULL; row = row->next)
        is_sound &= add_item(list, row, &product);
    buffer_add_text(&list->json, "]}");
    if (!is_sound)
        return;
    struct field_errors found;
    sale_batch_add(list->batch, buffer_slice(&list->json), first->line, &found);
    for (size_t i = 0; i < found.count; i++)
        report(list, first, &product, &found.list[i]);
}

static void check_columns(struct list *list)
{
    static const enum product_column needed[] = {COLUMN_ID, COLUMN_TITLE, COLUMN_STOCK,
                                                 COLUMN_OPENS_AT, COLUMN_CURRENCY};
    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++) {
        enum product_column column = needed[i];
        bool has_option = column >= COLUMN_OPENS_AT;
        if (list->is_filled[column] || (column == COLUMN_ID && list->is_filled[COLUMN_SKU]) ||
            (has_option && list->batch->options[column - COLUMN_OPENS_AT].size > 0))
            continue;
        field_errors_add(list->errors, 0, name_of(column),
                         "no row has one; add a column with this heading%s",
                         has_option ? ", or give it once for all rows as an option" : "");
    }
}

/* An option that names one of two conventions overrules what the file shows. */
static void read_convention(struct list *list, enum batch_option option, const char *first,
                            const char *second, unsigned *convention)
{
    struct slice value = list->batch->options[option];
    if (spelling_matches(value, first))
        *convention = 1;
    else if (spelling_matches(value, second))
        *convention = 2;
    else if (value.size > 0)
        field_errors_add(list->errors, 0, batch_option_names[option], "must be %s or %s", first,
                         second);
}

static void read_options(struct list *list)
{
    const struct slice *options = list->batch->options;
    read_convention(list, BATCH_DECIMAL, "point", "comma", &list->marks);
    read_convention(list, BATCH_DATE_ORDER, "dmy", "mdy", &list->orders);
    if (options[BATCH_UTC_OFFSET].size == 0)
        return;
    int64_t time_ms = 0;
    struct error err;
    buffer_add_text(&list->respelt, "2000-01-01 00:00 ");
    buffer_add(&list->respelt, options[BATCH_UTC_OFFSET]);
    if (!timestamp_read(buffer_slice(&list->respelt), &time_ms, &err))
        field_errors_add(list->errors, 0, batch_option_names[BATCH_UTC_OFFSET],
                         "must be like +08:00, -05:00 or Z; in a URL, write + as %%2B");
}

void product_list_read(struct sale_batch *batch, struct slice bytes, struct field_errors *errors)
{
    struct list list = {.batch = batch, .errors = errors, .rows.item_bytes = sizeof(struct row)};
    const struct sheet_form form = {product_columns, COLUMN_COUNT, take_row, .needs_header = true,
                                    .ignored = &batch->ignored};
    sheet_read(&form, bytes, &list, errors);
    read_options(&list);
    if (errors->count == 0 && list.rows.count > 0)
        check_columns(&list);
    list.has_given_up = errors->count > 0;
    link_rows(&list);
    for (uint32_t i = 0; i < list.rows.count && !list.has_given_up; i++) {
        const struct row *row = chunk_array_at(&list.rows, i);
        if (row->is_first)
            add_sale(&list, row);
        list.has_given_up |= errors->count == FIELD_ERRORS_MAX || !sale_batch_fits(batch, errors);
    }
    chunk_array_free(&list.rows);
    buffer_free(&list.cells);
    buffer_free(&list.json);
    buffer_free(&list.respelt);
}
