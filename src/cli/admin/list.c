#include "base/check.h"
#include "cli/admin/command.h"
#include "cli/commands.h"
#include "cli/table.h"

#include <stdlib.h>

static int run_put(int argc, char **argv)
{
    const char *file = NULL;
    const struct option_row row = {"file", "FILE", "CSV with a buyer column, or one id a line",
                                   .text = &file};
    const struct usage usage = {"list put", "NAME", .summary = "Create or replace a list."};
    struct admin admin;
    const char *name = admin_read_options(usage, &admin, &row, 1, argc, argv);
    if (file == NULL)
        options_refuse(usage.command, "give the buyers with --file, or --file - for a pipe");
    struct buffer path = {0};
    json_t *list = admin_upload(&admin, "PUT", admin_path(&path, "/v1/lists/", name), file,
                                buyer_file_read_list);
    buffer_free(&path);
    if (list != NULL)
        printf("Buyers in %s: %lld.\n", name, admin_number(list, "buyers"));
    return admin_finish(list);
}

static int run_show(int argc, char **argv)
{
    struct admin admin;
    admin_read_options((struct usage){"list show", .summary = "Show each list's size."}, &admin,
                       NULL, 0, argc, argv);
    json_t *reply = admin_ask(&admin, "GET", "/v1/lists", SLICE("")).body;
    if (reply == NULL)
        return EXIT_FAILURE;
    const json_t *lists = json_object_get(reply, "lists");
    struct table table = table_new("lrl", "NAME BUYERS LOADED");
    for (size_t i = 0; i < json_array_size(lists); i++)
        table_add_members(&table, json_array_get(lists, i), "name buyers loaded_at");
    table_finish(&table, stdout);
    return admin_finish(reply);
}

static int run_delete(int argc, char **argv)
{
    const struct usage usage = {"list delete", "NAME", .summary = "Delete a list."};
    struct admin admin;
    const char *name = admin_read_options(usage, &admin, NULL, 0, argc, argv);
    return admin_delete(&admin, "/v1/lists/", name);
}

int list_main(int argc, char **argv)
{
    static const struct subcommand subcommands[] = {
        {"put", run_put, "Create or replace a list from a file"},
        {"show", run_show, "Show each list's size"},
        {"delete", run_delete, "Delete a list"},
    };
    const struct menu menu = {"list", "Manage the lists of buyers that sales allow or deny.",
                              subcommands, COUNT_OF(subcommands)};
    return options_dispatch(&menu, argc, argv);
}
