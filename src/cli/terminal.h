/* terminal.h - what the commands print for a person. */
#pragma once

#include "base/slice.h"

#include <jansson.h>
#include <stdio.h>

/* Prints UTF-8 text with a space for each control character, so that it cannot move the cursor,
 * change colours or start a line. */
void terminal_print(FILE *stream, struct slice text);

/* Indented, on stdout. */
void terminal_print_json(const json_t *json);

/* Prints "onsale: " and the message on stderr, in the same way. Returns EXIT_FAILURE. */
int terminal_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same for a function that returns whether it worked. Always false. */
#define terminal_error(...) (terminal_fail(__VA_ARGS__), false)

/* Returns `status`, or EXIT_FAILURE after saying so if stdout could not be written. */
int terminal_finish(int status);
