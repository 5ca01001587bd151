/* perform.h - puts a request to the real rules, as a handler of src/api would. */
#pragma once

#include "office/turn.h"
#include "request.h"

/* Fills in the rest of a decision that has its request. False if the request was let drop unseen,
 * because the model has no room for what it might add. */
bool perform(struct decision *decision, struct turn *turn);
