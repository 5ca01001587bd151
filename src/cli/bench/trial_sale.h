/* trial_sale.h - the sale that is rehearsed on: setting it up, checking it and clearing it away.
 * Calls block. */
#pragma once

#include "base/buffer.h"
#include "cli/admin/admin.h"
#include "cli/bench/link.h"
#include "cli/bench/scenario.h"
#include "cli/bench/score.h"

#include <signal.h>

enum { TRIAL_RUN_BYTES = 32 };

/* Set the first two and zero the rest. */
struct trial_sale {
    struct admin admin;
    const struct endpoint *buyers;
    char run[TRIAL_RUN_BYTES]; /* Random. Starts each buyer's id, and names a sale of our own. */
    struct buffer path;        /* /v1/sales/NAME */
    json_t *own;               /* The definition, if the sale is ours to delete. */
    json_t *sale;              /* As the admin port last gave it before the start. */
    struct sale_counts before;
    struct sale_counts after;
};

/* Makes a rehearsal sale from `document`, which it takes, or with `stock` units if that is NULL. */
bool trial_build(struct trial_sale *trial, json_t *document, int64_t stock,
                 const struct scenario *scenario, struct error *err);

/* Uses an existing sale, and refuses one that is not a rehearsal. */
bool trial_borrow(struct trial_sale *trial, const char *name, struct error *err);

/* Waits for the opening, and makes sure that both ports show the same sale. */
bool trial_await(struct trial_sale *trial, const volatile sig_atomic_t *stopping,
                 struct error *err);

/* Compares the server's counts with what the buyers and the shop were told. */
bool trial_check(struct trial_sale *trial, const struct score *score, struct error *err);

/* Lifts the hammerers' bans. In a sale of our own, ends the holds, and deletes it once they have
 * all come back. */
bool trial_clear(struct trial_sale *trial, int64_t hammerers, struct error *err);

void trial_free(struct trial_sale *trial);

/* What follows `run` in a hammerer's id, before a number. */
#define TRIAL_HAMMERER "-hammerer-"
