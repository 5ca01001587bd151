#include "base/check.h"
#include "cli/admin/command.h"
#include "cli/commands.h"
#include "cli/input_file.h"
#include "cli/terminal.h"
#include "import/sale_batch.h"

#include <stdlib.h>

struct import {
    const char *file;
    struct admin admin;
    bool check;
    bool json;
    const char *options[BATCH_OPTION_COUNT];
};

static void read_command_line(struct import *import, int argc, char **argv)
{
    const char **options = import->options;
    const struct option_row rows[] = {
        {"check", NULL, "Only check the file, and print each sale as a line of JSON",
         .flag = &import->check},
        {"json", NULL, "Print the server's reply as JSON", .flag = &import->json},
        {"opens-at", "TIME", "For rows with no opening", .text = &options[BATCH_OPENS_AT]},
        {"closes-at", "TIME", "For rows with no closing", .text = &options[BATCH_CLOSES_AT]},
        {"currency", "CODE", "For rows with no currency", .text = &options[BATCH_CURRENCY]},
        {"limit-per-buyer", "N", "For rows with no limit", .text = &options[BATCH_LIMIT_PER_BUYER]},
        {"hold-seconds", "N", "For rows with no hold", .text = &options[BATCH_HOLD_SECONDS]},
        {"login-url", "URL", "For rows with no login link", .text = &options[BATCH_LOGIN_URL]},
        {"checkout-url", "URL", "For rows with no checkout link",
         .text = &options[BATCH_CHECKOUT_URL]},
        {"utc-offset", "OFFSET", "The zone of times that have none, such as +08:00",
         .text = &options[BATCH_UTC_OFFSET]},
        {"date-order", "dmy|mdy", "How to read 01/02/2027", .text = &options[BATCH_DATE_ORDER]},
        {"decimal", "point|comma", "The file's decimal mark", .text = &options[BATCH_DECIMAL]},
    };
    const struct usage usage = {
        .command = "sale import",
        .argument = "FILE",
        .summary = "Create or change many sales from CSV or JSON, or - for standard input.",
    };
    import->file = admin_read_options(usage, &import->admin, rows, COUNT_OF(rows), argc, argv);
}

static void print_ignored(const struct sale_batch *batch)
{
    for (struct unpacker in = {.rest = buffer_slice(&batch->ignored)}; in.rest.size > 0;) {
        fputs("Ignored the column: ", stderr);
        terminal_print(stderr, unpack_text(&in, SIZE_MAX));
        fputc('\n', stderr);
    }
}

static int print_sales(const struct sale_batch *batch)
{
    for (struct unpacker rows = {.rest = buffer_slice(&batch->rows)}; rows.rest.size > 0;) {
        struct batch_row row = sale_batch_next(&rows);
        const struct definition *definition = definition_unpack(row.packed);
        CHECK(definition != NULL);
        struct slice members = slice_after(definition->document, 1);
        printf("{\"id\":\"%.*s\",%.*s\n", SLICE_ARGS(row.id), SLICE_ARGS(members));
        definition_release(definition);
    }
    return EXIT_SUCCESS;
}

static void print_outcome(const char *file, const json_t *reply)
{
    const json_t *refusals = json_object_get(reply, "refusals");
    for (size_t i = 0; i < json_array_size(refusals); i++) {
        const json_t *refusal = json_array_get(refusals, i);
        terminal_fail("%s:%lld: %s: %s", file, admin_number(refusal, "line"),
                      admin_text(refusal, "id"),
                      admin_text(json_object_get(refusal, "problem"), "detail"));
    }
    printf("Created %lld, updated %lld, unchanged %lld, refused %lld.\n",
           admin_number(reply, "created"), admin_number(reply, "updated"),
           admin_number(reply, "unchanged"), admin_number(reply, "refused"));
}

static int send_file(struct import *import, struct slice bytes)
{
    struct buffer path = {0};
    buffer_add_text(&path, "/v1/sales");
    char joint = '?';
    for (size_t i = 0; i < BATCH_OPTION_COUNT; i++) {
        if (import->options[i] != NULL && import->options[i][0] != '\0') {
            buffer_add_format(&path, "%c%s", joint, batch_option_names[i]);
            admin_path(&path, "=", import->options[i]);
            joint = '&';
        }
    }
    json_t *reply = admin_ask(&import->admin, "POST", buffer_text(&path), bytes).body;
    buffer_free(&path);
    if (reply == NULL)
        return EXIT_FAILURE;
    if (import->json)
        terminal_print_json(reply);
    else
        print_outcome(import->file, reply);
    int status = admin_number(reply, "refused") == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    json_decref(reply);
    return status;
}

int sale_import_main(int argc, char **argv)
{
    struct import import = {0};
    read_command_line(&import, argc, argv);
    struct sale_batch batch = {0};
    for (size_t i = 0; i < BATCH_OPTION_COUNT; i++)
        batch.options[i] = slice_of(import.options[i] != NULL ? import.options[i] : "");

    struct buffer bytes = {0};
    struct field_errors errors = {0};
    int status = EXIT_FAILURE;
    if (input_file_read(import.file, BATCH_FILE_BYTES, &bytes)) {
        sale_batch_read(&batch, buffer_slice(&bytes), &errors);
        print_ignored(&batch);
        input_file_print_field_errors(import.file, &errors);
        if (errors.count == 0)
            status = import.check ? print_sales(&batch) : send_file(&import, buffer_slice(&bytes));
    }
    sale_batch_free(&batch);
    buffer_free(&bytes);
    return status;
}
