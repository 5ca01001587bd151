#include "api/upload.h"

#include "api/handlers.h"
#include "base/check.h"

struct parsing {
    struct upload upload; /* First, since it is what the errand's `extra` is taken for. */
    uv_work_t work;
    struct errand *errand;
    upload_reader *read;
    errand_step *decide;
    struct buffer bytes;
    struct mistakes mistakes;
};

static void parse(uv_work_t *work)
{
    struct parsing *parsing = work->data;
    struct buyer_file file = {0};
    parsing->read(&file, buffer_slice(&parsing->bytes), &parsing->mistakes);
    buffer_free(&parsing->bytes);
    parsing->errand->gathered = file.rows;
    parsing->upload.row_count = file.count;
    parsing->upload.from.rows.rest = buffer_slice(&file.rows);
}

static bool goes_on(struct errand *errand)
{
    struct upload *upload = errand->extra;
    upload->from = upload->reached;
    return errand->reply.size == 0;
}

static void on_parsed(uv_work_t *work, int status)
{
    struct parsing *parsing = work->data;
    (void)status;
    parsing->errand->goes_on = goes_on;
    errand_change(parsing->errand, parsing->decide, &parsing->mistakes);
}

void upload_send(const struct http_request *request, upload_reader *read, errand_step *decide)
{
    struct errand *errand = errand_new(request);
    struct parsing *parsing = errand_attach(errand, sizeof *parsing);
    parsing->work.data = parsing;
    parsing->errand = errand;
    parsing->read = read;
    parsing->decide = decide;
    buffer_add(&parsing->bytes, request->body);
    CHECK(uv_queue_work(errand->api->courier.arrival.loop, &parsing->work, parse, on_parsed) == 0);
}
