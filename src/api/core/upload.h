/* upload.h - a large file. It is read on another thread, since the admin loop carries payments,
 * and if it has no mistake it is taken to the office a part at a time, so that turns stay short. */
#pragma once

#include "api/core/call.h"
#include "import/buyer_file.h"

/* Runs on another thread, which has the call to itself. */
typedef void upload_parser(struct api_call *call, struct slice bytes, struct field_errors *errors);

/* Ends the handler's part. Set the call's `goes_on` first. */
void upload_start(struct api_call *call, struct slice bytes, upload_parser *parse,
                  api_call_step *decide);

/* The rest is for a file of buyers. */

typedef void upload_reader(struct buyer_file *file, struct slice bytes,
                           struct field_errors *errors);

enum { UPLOAD_ROWS_A_TRIP = 1024 };

struct upload_progress {
    struct unpacker rows; /* Those that are left. */
    bool has_begun;
    uint64_t generation;
    uint64_t applied;
};

/* The call's `extra`. A decision starts by copying `from` to `reached`, and the call goes on
 * until one writes a reply. */
struct upload {
    upload_reader *read;
    size_t row_count;
    struct upload_progress from;
    struct upload_progress reached;
};

void upload_send(const struct http_request *request, upload_reader *read, api_call_step *decide);
