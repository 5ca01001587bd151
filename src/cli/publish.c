/* publish.c - a sale's page as files, for a CDN or a static host. */
#include "base/check.h"
#include "cli/admin/admin.h"
#include "cli/commands.h"
#include "cli/input_file.h"
#include "cli/options.h"
#include "cli/origin.h"
#include "cli/publish_folder.h"
#include "cli/sale_load.h"
#include "cli/terminal.h"

#include <stdlib.h>

struct request {
    const char *file;
    const char *sale;
    const char *out;
    struct admin admin;
    char api[ORIGIN_BYTES];
};

static void read_request(struct request *request, int argc, char **argv)
{
    const char *api = NULL;
    const struct option_row rows[] = {
        {"api", "ORIGIN", "Where browsers reach the buyers' port; required", .text = &api},
        {"file", "FILE", "Take the sale from this YAML or .json file, not from the server",
         .text = &request->file},
        {"sale", "NAME", "The sale's name; else the file's `id`, else its name",
         .text = &request->sale},
        {"out", "FOLDER", "Where to write; nothing in it is removed", .text = &request->out},
        {"admin", "URL", "The server's admin port", .text = &request->admin.url},
    };
    const struct usage usage = {
        .command = "publish",
        .summary = "Write a sale's page and its assets for a CDN or a static host.",
        .options = rows,
        .option_count = COUNT_OF(rows),
        .notes = "Start every node with --allow-origin and the static host's "
                 "origin.\n\n" ADMIN_ENVIRONMENT_HELP,
    };
    options_read(&usage, argc, argv);
    if (api == NULL || !origin_read(api, request->api))
        options_refuse(usage.command, "--api needs a scheme and a host, with no path, such as "
                                      "https://api.shop.example");
    if (request->file == NULL && request->sale == NULL)
        options_refuse(usage.command, "give --sale for a sale on the server, or --file");
    if (request->out[0] == '\0')
        options_refuse(usage.command, "--out is empty");
}

/* A name goes into a path and a URL as it is. */
static bool check_name(struct slice name)
{
    if (!name_is_valid(name))
        terminal_fail("\"%.*s\" cannot name a sale; give its name with --sale", SLICE_ARGS(name));
    return name_is_valid(name);
}

static bool fetch_sale(struct request *request, struct sale_file *file)
{
    struct buffer path = {0};
    buffer_add_format(&path, "/v1/sales/%s", request->sale);
    json_t *sale = admin_ask(&request->admin, "GET", buffer_text(&path), SLICE("")).body;
    bool read = sale != NULL;
    if (read) {
        char *text = json_dumps(sale, JSON_COMPACT);
        CHECK(text != NULL);
        struct field_errors errors = {0};
        read = sale_file_read(slice_of(text), SALE_FILE_JSON, file, &errors);
        input_file_print_field_errors(buffer_text(&path), &errors);
        free(text);
    }
    json_decref(sale);
    buffer_free(&path);
    return read;
}

int publish_main(int argc, char **argv)
{
    struct request request = {.out = "public", .admin.url = admin_default_url()};
    read_request(&request, argc, argv);
    if (request.sale != NULL && !check_name(slice_of(request.sale)))
        return EXIT_FAILURE;

    struct sale_file file;
    if (!(request.file != NULL ? sale_load(request.file, &file) : fetch_sale(&request, &file)))
        return EXIT_FAILURE;
    const struct definition *definition = definition_unpack(buffer_slice(&file.packed));
    CHECK(definition != NULL);
    buffer_free(&file.packed);

    struct slice name = slice_of(request.sale != NULL ? request.sale : file.id);
    if (name.size == 0)
        name = sale_load_stem(request.file);
    bool written =
        check_name(name) && publish_folder_write(request.out, name, definition, request.api);
    definition_release(definition);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
