#include "cli/admin/sale_view.h"

#include "base/check.h"
#include "cli/admin/admin.h"
#include "cli/table.h"
#include "cli/terminal.h"

static void add_headings(struct table *table, const char *const *headings)
{
    for (size_t i = 0; i < strlen(table->alignment); i++)
        table_add(table, headings[i]);
}

static void add_value(struct table *table, const json_t *value)
{
    if (json_is_integer(value))
        table_add_number(table, json_integer_value(value));
    else if (json_is_boolean(value))
        table_add(table, json_is_true(value) ? "true" : "false");
    else
        table_add(table, json_is_string(value) ? json_string_value(value) : "");
}

static void add_counts(struct table *table, const json_t *counts)
{
    static const char *const names[] = {"stock", "available", "held", "paid"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_value(table, json_object_get(counts, names[i]));
}

void sale_view_list(const json_t *sales)
{
    if (json_array_size(sales) == 0) {
        puts("There are no sales. Add one with `onsale sale apply FILE`.");
        return;
    }
    struct table table = {.alignment = "lllrrrrl"};
    add_headings(&table, (const char *[]){"SALE", "PHASE", "OPENS", "STOCK", "AVAILABLE", "HELD",
                                          "PAID", "TITLE"});
    for (size_t i = 0; i < json_array_size(sales); i++) {
        const json_t *sale = json_array_get(sales, i);
        table_add(&table, admin_text(sale, "id"));
        table_add(&table, admin_text(sale, "phase"));
        table_add(&table, admin_text(sale, "opens_at"));
        add_counts(&table, json_object_get(sale, "counts"));
        table_add(&table, admin_text(sale, "title"));
    }
    table_finish(&table, stdout);
}

static void print_members(const json_t *object, const char *const *names, size_t count)
{
    struct table table = {.alignment = "ll"};
    for (size_t i = 0; i < count; i++) {
        const json_t *value = json_object_get(object, names[i]);
        if (value != NULL && !json_is_false(value)) {
            table_add(&table, names[i]);
            add_value(&table, value);
        }
    }
    table_finish(&table, stdout);
}

static void print_terms(const json_t *sale)
{
    static const char *const names[] = {
        "id",        "title",     "phase",           "opens_at",     "closes_at",
        "currency",  "capacity",  "limit_per_buyer", "hold_seconds", "grace_seconds",
        "rehearsal", "login_url", "checkout_url",    "order_url",
    };
    print_members(sale, names, COUNT_OF(names));
}

static void print_packet(const json_t *packet, const json_t *counts)
{
    static const char *const names[] = {"amount", "shares", "split", "sender", "expire_seconds"};
    print_members(packet, names, COUNT_OF(names));
    printf("\nShares left: %" JSON_INTEGER_FORMAT "\n", admin_number(counts, "available"));
}

static void print_items(const json_t *sale)
{
    const json_t *items = json_object_get(sale, "items");
    const json_t *counts = json_object_get(sale, "counts");
    struct table table = {.alignment = "lrrrrrl"};
    add_headings(&table,
                 (const char *[]){"ITEM", "PRICE", "STOCK", "AVAILABLE", "HELD", "PAID", "NAME"});
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        const char *id = admin_text(item, "id");
        table_add(&table, id);
        table_add(&table, admin_text(item, "price"));
        add_counts(&table, json_object_get(json_object_get(counts, "items"), id));
        table_add(&table, admin_text(item, "name"));
    }
    if (json_array_size(items) > 1 || json_object_get(sale, "capacity") != NULL) {
        table_add(&table, "(all)");
        table_add(&table, "");
        add_counts(&table, counts);
        table_add(&table, "");
    }
    table_finish(&table, stdout);
}

void sale_view_one(const json_t *sale)
{
    print_terms(sale);
    putchar('\n');
    const json_t *packet = json_object_get(sale, "red_packet");
    if (packet != NULL)
        print_packet(packet, json_object_get(sale, "counts"));
    else
        print_items(sale);
}

void sale_view_change(const json_t *sale, const char *done)
{
    const char *phase = admin_text(sale, "phase");
    struct buffer line = {0};
    buffer_add_format(&line, "%s %s. Phase: %s", done, admin_text(sale, "id"), phase);
    if (strcmp(phase, "scheduled") == 0)
        buffer_add_format(&line, ", opens at %s", admin_text(sale, "opens_at"));
    terminal_print(stdout, buffer_slice(&line));
    puts(".");
    buffer_free(&line);
}

void sale_view_json(const json_t *json)
{
    json_dumpf(json, stdout, JSON_INDENT(2));
    putchar('\n');
}
