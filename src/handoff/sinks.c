#include "handoff/sinks.h"

struct sinks *sinks_start(struct office *office, const char *store)
{
    (void)office;
    (void)store;
    return NULL;
}

void sinks_stop(struct sinks *sinks)
{
    (void)sinks;
}
