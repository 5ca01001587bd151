/* perform.h - has the rig perform a request, and notes what it answered and wrote. */
#pragma once

#include "office/turn.h"
#include "request.h"

/* Fills in the rest of a decision that has its request. False if the request was let drop unseen,
 * because the model has no room for what it might add. */
bool perform(struct decision *decision, struct turn *turn);
