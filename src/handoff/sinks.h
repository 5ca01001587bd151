/* sinks.h - feeds every sink that the operator has defined, from the journal and off the order
 * path. */
#pragma once

#include "office/office.h"

struct sinks;

/* `store` is the value of --store, and must outlive them. */
struct sinks *sinks_start(struct office *office, const char *store);

/* Saves how far each has got, and ends promptly even if a receiver hangs. The office still runs. */
void sinks_stop(struct sinks *sinks);
