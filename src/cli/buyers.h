/* buyers.h - what `onsale ban` and `onsale list` share. */
#pragma once

#include "cli/admin.h"
#include "cli/options.h"
#include "wire/buyer_file.h"

/* Reads a command line whose options are --admin and `more`, and returns its argument. */
const char *buyers_read_line(struct usage usage, struct admin *admin, const struct option_row *more,
                             size_t more_count, int argc, char **argv);

/* Sends a file, or standard input for "-", and returns the reply, which the caller releases. It is
 * checked here first, so that each mistake is shown as FILE:LINE. NULL once it has said why not. */
json_t *buyers_send_file(struct admin *admin, const char *method, const char *path,
                         const char *file,
                         void (*read)(struct buyer_file *, struct slice, struct mistakes *));

/* Adds `prefix` and then `name`, escaped as a segment of a path. */
const char *buyers_path(struct buffer *out, const char *prefix, const char *name);

/* Sends DELETE, and returns the exit status. */
int buyers_delete(struct admin *admin, const char *prefix, const char *name);
