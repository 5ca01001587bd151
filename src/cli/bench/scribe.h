/* scribe.h - writes a rehearsal's requests into links, signing a token for each. One thread. */
#pragma once

#include "cli/bench/link.h"
#include "cli/bench/stage.h"

enum { SCRIBE_ORDER_ID_BYTES = 32 };

enum deed { DEED_NONE, DEED_JOIN, DEED_POLL, DEED_ORDER, DEED_HAMMER, DEED_PAY };

struct scribe;

/* `claims` is an object of those that every token has, besides `sub`. Borrows `stage`. */
struct scribe *scribe_new(const struct stage *stage, const char *secret, const json_t *claims);
void scribe_free(struct scribe *scribe);

/* Any deed but paying. `who` numbers a buyer, or for DEED_HAMMER a hammerer. */
void scribe_ask(struct scribe *scribe, struct link *link, enum deed deed, int64_t who);

void scribe_pay(struct scribe *scribe, struct link *link, struct slice order_id);
