/* upload.h - a large file. It is read on another thread, since the admin loop carries payments,
 * and if it has no mistake it is taken to the office a part at a time, so that turns stay short. */
#pragma once

#include "api/core/call.h"
#include "import/buyer_file.h"

/* Runs on another thread, which has the call to itself. It leaves the rows in `upload`. */
typedef void upload_parser(struct api_call *call, struct slice bytes, struct field_errors *errors);

/* Ends the handler's part. */
void upload_start(struct api_call *call, struct slice bytes, upload_parser *parse,
                  office_step *decide);

/* The rest is for a file of buyers. */

typedef void upload_reader(struct buyer_file *file, struct slice bytes,
                           struct field_errors *errors);

enum { UPLOAD_ROWS_A_TRIP = 1024 };

/* The call's state. */
struct upload {
    upload_reader *read;
    size_t row_count;
    struct unpacker rows; /* Those that are left. */
    bool has_begun;
    uint64_t generation;
    uint64_t applied;
};

void upload_send(const struct http_request *request, upload_reader *read, office_step *decide);
