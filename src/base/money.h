/* money.h - amounts as whole numbers of a currency's smallest unit, and as decimal text. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* The most that a price, a total or a payment can be, in smallest units. */
#define MONEY_MAX INT64_C(999999999999999999)

enum { CURRENCY_DECIMALS_MAX = 4 };

struct currency {
    char code[4];     /* ISO 4217, terminated. */
    uint8_t decimals; /* Recorded with every amount, because ISO 4217 is revised. */
};

/* False if ISO 4217 has no such code. */
bool currency_find(struct slice code, struct currency *currency);

/* Reads "25", "25.5" or "25.50". Refuses what would need rounding or a guess. */
bool money_read(struct slice text, struct currency currency, int64_t *amount, struct error *err);

/* Adds the amount with exactly the currency's number of places. */
void money_write(struct buffer *out, int64_t amount, struct currency currency);
