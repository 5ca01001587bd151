#include "api/screener.h"

struct screener *screener_new(struct api *api, uv_loop_t *loop)
{
    (void)api;
    (void)loop;
    return NULL;
}

void screener_close(struct screener *screener)
{
    (void)screener;
}

void screener_free(struct screener *screener)
{
    (void)screener;
}
