/* streams.h - the event streams that one loop has open. */
#pragma once

#include <uv.h>

struct api;
struct streams;

struct streams *streams_new(struct api *api, uv_loop_t *loop);

/* Call it once every request has been answered, before the courier is closed. */
void streams_close(struct streams *streams);

/* Call it once the loop has run out. */
void streams_free(struct streams *streams);
