/* answers.h - writing a call's answer. Each replaces any earlier answer. */
#pragma once

#include "api/core/call.h"

#define UNAVAILABLE_DETAIL "The store is not ready. Sending the same request again is safe."
#define NO_SALE_DETAIL "There is no such sale."

void answer_problem(struct api_call *call, int status, const char *code, const char *detail);
void answer_field_errors(struct api_call *call, const struct field_errors *errors);
void answer_field_error(struct api_call *call, const char *field, const char *detail);

struct refusal {
    int status;
    const char *code;
    const char *detail;
};

/* Each starts the problem that a refusal stands for. Add any members, then call answer_end. */
void answer_start(struct api_call *call, const struct refusal *refusal);
void answer_start_refusal(struct api_call *call, enum verdict verdict);
void answer_add_item(struct api_call *call, struct slice item); /* Nothing if it is empty. */
void answer_end(struct api_call *call);

/* The whole of a refusal of an order, or of a place in the waiting room. */
void answer_refused_buyer(struct api_call *call, enum verdict verdict,
                          const struct shortfall *shortfall, const struct sale *sale,
                          const struct turn *turn);

static inline bool verdict_is_refusal(enum verdict verdict)
{
    return verdict != VERDICT_DONE && verdict != VERDICT_REPEAT;
}

void answer_add_order(struct api_call *call, const struct sale *sale, const struct order *order);
