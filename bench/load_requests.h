/* load_requests.h - the file of ready-made requests that load sends. */
#pragma once

#include "base/slice.h"

/* Each request in `file` ends with a zero byte. A `path` other than NULL replaces each one's. */
void requests_open(const char *file, const char *path, bool repeats);

bool requests_remain(void);

/* It lasts as long as the program. */
struct slice requests_take(void);
