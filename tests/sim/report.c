#include "report.h"

#include "world.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool is_tracing;

static char last_words[128];
static size_t last_words_bytes;

/* The sanitizers call these. Without them they exit with no signal, and so with no seed. */
const char *__asan_default_options(void);
const char *__ubsan_default_options(void);

const char *__asan_default_options(void)
{
    return "abort_on_error=1";
}

const char *__ubsan_default_options(void)
{
    return __asan_default_options();
}

static void name_the_seed(int signal_number)
{
    (void)signal_number;
    _exit(write(STDERR_FILENO, last_words, last_words_bytes) < 0 ? 2 : 1);
}

void report_begin(uint64_t seed)
{
    last_words_bytes = (size_t)snprintf(
        last_words, sizeof last_words,
        "seed %" PRIu64 " failed; replay it with: make simulate TRACE=%" PRIu64 "\n", seed, seed);
    signal(SIGABRT, name_the_seed);
#ifndef __SANITIZE_ADDRESS__
    signal(SIGSEGV, name_the_seed);
#endif
}

__attribute__((format(printf, 1, 0))) static void write_line(const char *format, va_list arguments)
{
    fprintf(stderr, "%9.3f %*s", (double)(world.now_ms - START_MS) / 1000, world.stalls * 4, "");
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void report_trace(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(format, arguments);
    va_end(arguments);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(format, arguments);
    va_end(arguments);
    abort();
}
