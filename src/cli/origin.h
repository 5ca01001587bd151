/* origin.h - a web origin as an operator types it. */
#pragma once

#include <stdbool.h>

enum { ORIGIN_BYTES = 300 };

/* Rewrites it as browsers send it: in lower case, with no default port and no final slash. False if
 * it is not an http or https origin. */
bool origin_read(const char *typed, char origin[static ORIGIN_BYTES]);
