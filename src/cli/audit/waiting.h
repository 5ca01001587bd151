/* waiting.h - checks a sale's waiting room: its draw, and that people are let in by rank. */
#pragma once

#include "cli/audit/account.h"

bool waiting_take_fact(struct account *account, const struct fact *fact, struct error *err);

/* A new order uses up its buyer's admission, which it needs unless it is from a presale. */
bool waiting_take_order(struct account *account, const struct order *order, struct error *err);
