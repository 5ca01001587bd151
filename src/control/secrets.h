/* secrets.h - keys that the server draws for itself. Being in the journal, they outlast a restart
 * and are the same on every node. */
#pragma once

#include "base/rng.h"
#include "control/control.h"

struct secret {
    char bytes[32];
};

static inline struct slice secret_slice(const struct secret *secret)
{
    return (struct slice){secret->bytes, sizeof secret->bytes};
}

/* The names are in journals. */
#define SECRET_RECEIPTS SLICE("receipts")
#define SECRET_CHALLENGES SLICE("challenges")

/* False if it has not been drawn yet. */
bool secrets_find(const struct control *control, struct slice name, struct secret *secret);

/* Draws and records it, if this is the first need. */
struct secret secrets_need(struct control *control, struct slice name, struct rng *rng,
                           struct undo *undo);
