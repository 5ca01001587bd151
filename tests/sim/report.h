/* report.h - what a run says: its trace, and the seed that failed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

extern bool is_tracing;

/* From now on any abort, be it a CHECK's or a sanitizer's, names this seed. */
void report_begin(uint64_t seed);

void report_trace(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define TRACE(...) (is_tracing ? report_trace(__VA_ARGS__) : (void)0)
#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail(__VA_ARGS__))
