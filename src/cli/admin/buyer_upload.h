/* buyer_upload.h - a file of buyers, for `onsale ban` and `onsale list`. */
#pragma once

#include "cli/admin/admin.h"
#include "import/buyer_file.h"

/* Sends a file, or standard input for "-", and returns the reply, which the caller releases. It is
 * checked here first, so that each mistake is shown as FILE:LINE. NULL once it has said why not. */
json_t *buyer_upload(struct admin *admin, const char *method, const char *path, const char *file,
                     void (*read)(struct buyer_file *, struct slice, struct field_errors *));
