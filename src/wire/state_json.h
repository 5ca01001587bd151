/* state_json.h - a sale as buyers and as the operator see it. Any thread. */
#pragma once

#include "sale/state.h"

const char *phase_name(enum phase phase);

/* The buyers' view: tiny, the same for everyone, and coarse about stock. */
void state_write_json(struct buffer *out, struct slice name, const struct sale_state *state,
                      int64_t now_ms);

/* The members of that view that move as buyers come and go, for telling whether it has changed. */
void state_write_figures(struct buffer *out, const struct sale_state *state, int64_t now_ms);

/* The definition, with the phase and exact counts. */
void sale_write_json(struct buffer *out, struct slice name, const struct sale_state *state,
                     int64_t now_ms);

/* One row of the list of sales. */
void sale_write_summary_json(struct buffer *out, struct slice name, const struct sale_state *state,
                             int64_t now_ms);
