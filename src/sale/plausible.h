/* plausible.h - whether a fact that was read from a journal can have happened.
 *
 * A checksum shows that an entry is as it was written, not that what wrote it was right. The rules
 * take some things for granted, and a fact that would break one is refused before it is applied. */
#pragma once

#include "sale/sale.h"

/* Covers what apply_fact does not check for itself, and leaves the rest to it. */
bool fact_is_plausible(const struct sale *sale, const struct fact *fact);
