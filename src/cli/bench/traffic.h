/* traffic.h - the buyers, the hammerers and the shop of a rehearsal, on one thread. */
#pragma once

#include "cli/bench/requests.h"

struct traffic;

/* Connects everyone, so that the run does not time handshakes. NULL if that fails. Borrows all. */
struct traffic *traffic_connect(const struct scenario *scenario, const struct endpoint *buyers,
                                const struct endpoint *admin, struct score *score,
                                struct error *err);

/* Runs the scenario until its end or until `stopping` is set, then waits for the answers that are
 * on their way. Shows progress on stderr. False if the run had to be given up. */
bool traffic_run(struct traffic *traffic, struct requests *requests, bool queued,
                 const volatile sig_atomic_t *stopping, struct error *err);

void traffic_free(struct traffic *traffic);
