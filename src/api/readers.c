#include "api/readers.h"

struct readers *readers_start(struct office *office, const char *store)
{
    (void)office;
    (void)store;
    return NULL;
}

void readers_drain(struct readers *readers)
{
    (void)readers;
}

void readers_stop(struct readers *readers)
{
    (void)readers;
}
