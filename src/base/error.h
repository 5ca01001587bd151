/* error.h - why something failed, in words for the operator. Never put a secret in one. */
#pragma once

#include <stdbool.h>

struct error {
    char message[512];
};

/* Always false, so that `return error_set(...)` reports a failure. The arguments may include the
 * error's own message, to give it context. */
bool error_set(struct error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
