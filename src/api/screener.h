/* screener.h - who may order: eligibility, presales and challenges, on one loop. */
#pragma once

#include <uv.h>

struct api;
struct screener;

struct screener *screener_new(struct api *api, uv_loop_t *loop);

/* Call it once every request has been answered, before the courier is closed. */
void screener_close(struct screener *screener);

/* Call it once the loop has run out. */
void screener_free(struct screener *screener);
