/* requests.h - writes a rehearsal's requests into links, signing a token for each. One thread. */
#pragma once

#include "cli/bench/link.h"
#include "cli/bench/trial_sale.h"

enum { REQUESTS_ORDER_ID_BYTES = 32 };

enum request_kind {
    REQUEST_NONE,
    REQUEST_JOIN,
    REQUEST_POLL,
    REQUEST_ORDER,
    REQUEST_HAMMER,
    REQUEST_PAY
};

struct requests;

/* `claims` is an object of those that every token has, besides `sub`. Borrows `trial`. */
struct requests *requests_new(const struct trial_sale *trial, const char *secret,
                              const json_t *claims);
void requests_free(struct requests *requests);

/* Any kind but a payment. `who` numbers a buyer, or for REQUEST_HAMMER a hammerer. */
void requests_write(struct requests *requests, struct link *link, enum request_kind kind,
                    int64_t who);

void requests_write_payment(struct requests *requests, struct link *link, struct slice order_id);
