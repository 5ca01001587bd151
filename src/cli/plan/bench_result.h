/* bench_result.h - what a plan takes from the JSON that `onsale bench` writes. */
#pragma once

#include <stdbool.h>

struct bench_result {
    double orders_per_second;
    double requests_per_second; /* 0 if there is no result. */
    double p99_ms;
    double knee_per_second; /* 0 if latency never turned up. */
};

/* Says on stderr why it failed. */
bool bench_result_load(const char *path, struct bench_result *result);
