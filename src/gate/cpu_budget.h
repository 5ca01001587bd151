/* cpu_budget.h - a quarter of one thread's time, for work that may turn out to be wasted. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Zeroed, it is whole. */
struct cpu_budget {
    int64_t whole_us; /* When it will be whole again. */
};

enum { CPU_BUDGET_SHARE = 4, CPU_BUDGET_BURST_US = 25 * 1000 };

static inline bool cpu_budget_has_room(const struct cpu_budget *budget, int64_t steady_us)
{
    return budget->whole_us - steady_us < (int64_t)CPU_BUDGET_SHARE * CPU_BUDGET_BURST_US;
}

/* Counts the time from `start_us` to `end_us`. It runs up no debt beyond one more burst. */
static inline void cpu_budget_spend(struct cpu_budget *budget, int64_t start_us, int64_t end_us)
{
    int64_t from_us = budget->whole_us > start_us ? budget->whole_us : start_us;
    int64_t whole_us = from_us + CPU_BUDGET_SHARE * (end_us - start_us);
    int64_t latest_us = end_us + 2 * (int64_t)CPU_BUDGET_SHARE * CPU_BUDGET_BURST_US;
    budget->whole_us = whole_us < latest_us ? whole_us : latest_us;
}
