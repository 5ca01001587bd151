/* referee.h - takes the model through each turn that counts, and keeps its state at every head.
 *
 * A turn counts when its append lands, whether or not anyone hears of it, or when it gives answers
 * with no append. */
#pragma once

#include "journal/store.h"
#include "model/model.h"

enum { TURN_DECISIONS_MAX = 32 };

/* What a node decided in one turn, in order. */
struct draft {
    struct shift shift;
    bool is_recovering; /* Then it may append an empty entry. */
    bool trusts_clock;
    size_t count;
    struct decision decisions[TURN_DECISIONS_MAX];
};

/* A change that the shop must hear of, and the position in the journal that is its id. */
struct news {
    struct change change;
    struct journal_head entry;
    uint32_t position; /* Among its entry's events. */
};

void referee_start(void);

/* `rows` have just been added to the journal. True if they correct the clock. */
bool referee_land(const struct draft *draft, const struct batch *rows);

/* For a turn that appended nothing. */
void referee_hear(const struct draft *draft, struct journal_head head);

void referee_roll_back(struct journal_head head);

/* Whether the journal, as it now is, passes through `head`. */
bool referee_has(struct journal_head head);

/* NULL unless an append has ended there, in this history or a lost one. */
const struct model *referee_model_at(struct journal_head head);
const struct model *referee_model(void);

/* Of the journal as it now is. NULL beyond the last. */
const struct news *referee_news(size_t index);
