/* terminal.h - what the commands print for a person. */
#pragma once

#include "base/slice.h"

#include <stdio.h>

/* Prints UTF-8 text with a space for each control character, so that it cannot move the cursor,
 * change colours or start a line. */
void terminal_print(FILE *stream, struct slice text);

/* Prints "onsale: " and the message on stderr, in the same way. Returns EXIT_FAILURE. */
int terminal_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Returns `status`, or EXIT_FAILURE after saying so if stdout could not be written. */
int terminal_finish(int status);
