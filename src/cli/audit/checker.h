/* checker.h - goes through a journal's entries until the first fault. */
#pragma once

#include "cli/audit/account.h"

struct findings {
    struct map accounts; /* In the order that the sales were made. Settled, if there is no fault. */
    struct map erased;   /* The numbers of such sales. */
    uint64_t entries;    /* How many were sound. */
    int64_t time_ms;     /* Of the latest entry. */

    /* The fault, and as much as is known of where it is. */
    struct error fault;
    uint64_t entry;                /* Or 0. */
    const struct account *account; /* Or NULL. */
    struct buffer order;           /* Its id as the API writes it, or empty. */
};

/* False if there is a fault. Free the findings either way. */
bool checker_run(const char *const *names, size_t count, struct findings *findings);
void findings_free(struct findings *findings);
