/* worker.h - makes an event loop's calls out, with a caller on a thread of its own. That thread
 * reads the certificate authorities once, as it starts. Call these on the loop's thread. */
#pragma once

#include "http/caller.h"

#include <uv.h>

/* Its sender owns it, and leaves it alone from sending it until `on_done`. */
struct http_job {
    struct http_call call;
    void (*on_done)(struct http_job *job); /* Runs on the loop, exactly once. */
    struct http_outcome outcome;
    struct buffer reply;
    struct http_job *next;
};

struct http_worker;

/* The sender must never have more than `concurrency` jobs out. */
struct http_worker *http_worker_start(uv_loop_t *loop, size_t concurrency);
void http_worker_send(struct http_worker *worker, struct http_job *job);

/* Call it once no job is out. The worker is freed before the loop runs out. */
void http_worker_stop(struct http_worker *worker);
