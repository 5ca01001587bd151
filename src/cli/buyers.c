#include "cli/buyers.h"

#include "cli/input_file.h"

#include <ctype.h>
#include <stdlib.h>

enum { FILE_BYTES = 64 * 1024 * 1024 };

const char *buyers_read_line(struct usage usage, struct admin *admin, const struct option_row *more,
                             size_t more_count, int argc, char **argv)
{
    *admin = (struct admin){.url = admin_default_url()};
    struct option_row rows[OPTIONS_MAX] = {
        {"admin", "URL", "The server's admin port", .text = &admin->url}};
    for (size_t i = 0; i < more_count; i++)
        rows[i + 1] = more[i];
    usage.options = rows;
    usage.option_count = more_count + 1;
    usage.notes = ADMIN_ENVIRONMENT_HELP;
    return options_read(&usage, argc, argv);
}

json_t *buyers_send_file(struct admin *admin, const char *method, const char *path,
                         const char *file,
                         void (*read)(struct buyer_file *, struct slice, struct mistakes *))
{
    struct buffer bytes = {0};
    struct buyer_file rows = {0};
    struct mistakes mistakes = {0};
    json_t *reply = NULL;
    if (input_file_read(file, FILE_BYTES, &bytes)) {
        if (bytes.size > FILE_BYTES)
            mistakes_add(&mistakes, 0, "", "the file is over 64 MB; keep only the columns needed");
        else
            read(&rows, buffer_slice(&bytes), &mistakes);
        input_file_print_mistakes(file, &mistakes);
        if (mistakes.count == 0)
            reply = admin_ask(admin, method, path, buffer_slice(&bytes)).body;
    }
    buffer_free(&rows.rows);
    buffer_free(&bytes);
    return reply;
}

const char *buyers_path(struct buffer *out, const char *prefix, const char *name)
{
    buffer_add_text(out, prefix);
    for (const unsigned char *at = (const unsigned char *)name; *at != 0; at++)
        buffer_add_format(out, isalnum(*at) || *at == '-' || *at == '_' ? "%c" : "%%%02X", *at);
    return buffer_text(out);
}

int buyers_delete(struct admin *admin, const char *prefix, const char *name)
{
    struct buffer path = {0};
    json_t *reply = admin_ask(admin, "DELETE", buyers_path(&path, prefix, name), SLICE("")).body;
    buffer_free(&path);
    json_decref(reply);
    return reply != NULL ? EXIT_SUCCESS : EXIT_FAILURE;
}
