/* secrets.h - keys that the server draws for itself. Being in the journal, they outlast a restart
 * and are the same on every node. */
#pragma once

#include "base/dice.h"
#include "control/control.h"

struct secret {
    char bytes[32];
};

/* The name is in journals. */
#define SECRET_RECEIPTS SLICE("receipts")

/* False if it has not been drawn yet. */
bool secrets_find(const struct control *control, struct slice name, struct secret *secret);

/* Draws and records it, if this is the first need. */
struct secret secrets_need(struct control *control, struct slice name, struct dice *dice,
                           struct undo *undo);
