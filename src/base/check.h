/* check.h - for our own bugs. Bad input must be refused long before it can reach a CHECK. */
#pragma once

_Noreturn void check_failed(const char *condition, const char *file, int line);

/* Aborts in every build: a node that has miscounted must not go on selling. */
#define CHECK(condition) ((condition) ? (void)0 : check_failed(#condition, __FILE__, __LINE__))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
