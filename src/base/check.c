#include "base/check.h"

#include "base/log.h"

#include <stdlib.h>

void check_failed(const char *condition, const char *file, int line)
{
    log_error("stopping on a failed check: %s (%s:%d)", condition, file, line);
    abort();
}
