/* shares.h - the money of a red packet. Each check passes for any other sale. */
#pragma once

#include "cli/audit/account.h"

bool shares_allow_definition(const struct account *account, const struct definition *next,
                             struct error *err);
bool shares_allow_sale_fact(const struct account *account, const struct fact *fact,
                            struct error *err);

/* Counts the amount of a share whose unit is already out. Only for a red packet. */
bool shares_take(struct account *account, int64_t amount, int64_t time_ms, struct error *err);
