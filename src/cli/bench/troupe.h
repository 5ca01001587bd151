/* troupe.h - the buyers, the hammerers and the shop of a rehearsal, on one thread. */
#pragma once

#include "cli/bench/scribe.h"

struct troupe;

/* Connects everyone, so that the run does not time handshakes. NULL if that fails. Borrows all. */
struct troupe *troupe_gather(const struct script *script, const struct endpoint *buyers,
                             const struct endpoint *admin, struct score *score, struct error *err);

/* Runs the script until its end or until `stopping` is set, then waits for the answers that are on
 * their way. Shows progress on stderr. False if the run had to be given up. */
bool troupe_play(struct troupe *troupe, struct scribe *scribe, bool queued,
                 const volatile sig_atomic_t *stopping, struct error *err);

void troupe_free(struct troupe *troupe);
