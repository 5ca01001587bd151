/* progress.h - follows the sale on stdout: one line that is redrawn on a terminal, and otherwise a
 * line a second. */
#pragma once

#include "cli/demo/crowd.h"

#include <signal.h>

/* Returns once the sale has closed and no hold is left, or on one of `signals`, which the caller
 * has blocked. False if the node stopped answering. */
bool progress_follow(const struct node *node, const struct timetable *timetable,
                     const struct crowd *crowd, const sigset_t *signals, struct error *err);
