#include "cli/admin/buyer_upload.h"

#include "cli/input_file.h"

enum { FILE_BYTES = 64 * 1024 * 1024 };

json_t *buyer_upload(struct admin *admin, const char *method, const char *path, const char *file,
                     void (*read)(struct buyer_file *, struct slice, struct field_errors *))
{
    struct buffer bytes = {0};
    struct buyer_file rows = {0};
    struct field_errors errors = {0};
    json_t *reply = NULL;
    if (input_file_read(file, FILE_BYTES, &bytes)) {
        if (bytes.size > FILE_BYTES)
            field_errors_add(&errors, 0, "",
                             "the file is over 64 MB; keep only the columns needed");
        else
            read(&rows, buffer_slice(&bytes), &errors);
        input_file_print_field_errors(file, &errors);
        if (errors.count == 0)
            reply = admin_ask(admin, method, path, buffer_slice(&bytes)).body;
    }
    buffer_free(&rows.rows);
    buffer_free(&bytes);
    return reply;
}
