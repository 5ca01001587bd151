/* admission.h - who is let in from a waiting room, and when an admission ends.
 *
 * The next to be let in is the best-ranked buyer who is present and wants something that is free.
 * That stock is then kept for them until their admission ends. All of these need a sale with a
 * room. */
#pragma once

#include "sale/sale.h"

/* Whether the presale, or with -1 the general sale, is taking orders through the room. */
bool admission_line_is_open(const struct sale *sale, int presale, int64_t now_ms);

/* When the admission of a place runs out, or 0 while its clock is stopped. */
int64_t admission_ends_ms(const struct sale *sale, const struct place *place,
                          const struct rule_context *context);

/* Ends the admission of a buyer who has just been heard from, if it has run out, and says
 * whether it did. Call it before that hearing is noted in their place. */
bool admission_end_if_over(struct sale *sale, uint32_t number, const struct rule_context *context);

/* Sends an admitted buyer back to wait, at their rank. */
void admission_take_back(struct sale *sale, uint32_t number, const struct rule_context *context);

/* Takes out of an admitted buyer's promise what they no longer want or may have. */
void admission_trim_promise(struct sale *sale, uint32_t number, const struct rule_context *context);

/* Records what the buyer now waits for. */
void admission_change_want(struct sale *sale, uint32_t number, const struct want *want,
                           const struct rule_context *context);

/* When admission_tend will next have something to do, or TIME_NEVER. It may be too early. */
int64_t admission_next_ms(const struct sale *sale, const struct rule_context *context);

/* Ends and gives a bounded number of admissions, and returns how many places it looked at. */
size_t admission_tend(struct sale *sale, const struct rule_context *context);
