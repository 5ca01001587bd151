/* readers.h - threads that answer requests from the journal, so that neither a loop nor the office
 * waits for a long read. */
#pragma once

#include "office/office.h"

struct readers;

/* `store` is the value of --store, and must outlive them. */
struct readers *readers_start(struct office *office, const char *store);

/* Makes those who wait for news give up, now and from now on, so that the loops can drain. */
void readers_drain(struct readers *readers);

/* Call it once the loops have ended. */
void readers_stop(struct readers *readers);
