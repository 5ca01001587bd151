/* upload.h - a file of buyers. It is read on another thread, since the admin loop carries payments,
 * and if it has no mistake it is taken to the office a part at a time, so that turns stay short. */
#pragma once

#include "api/errand.h"
#include "wire/buyer_file.h"

enum { UPLOAD_ROWS_A_TRIP = 1024 };

struct upload_progress {
    struct unpacker rows; /* Those that are left. */
    bool has_begun;
    uint64_t generation;
    uint64_t applied;
};

/* The errand's `extra`. A decision starts by copying `from` to `reached`, and the errand goes on
 * until one writes a reply. */
struct upload {
    size_t row_count;
    struct upload_progress from;
    struct upload_progress reached;
};

typedef void upload_reader(struct buyer_file *file, struct slice bytes, struct mistakes *mistakes);

void upload_send(const struct http_request *request, upload_reader *read, errand_step *decide);
