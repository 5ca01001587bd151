/* conformance.h - what every store must do. */
#pragma once

#include "unit.h"

/* Runs the cases and returns how many failed. Before each, `setup` makes the state the --store
 * value of a journal with no entries; a URL names it with `journal=`. */
int conformance_run(CMFixtureFunction setup, CMFixtureFunction teardown);
