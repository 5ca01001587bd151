/* summaries.h - where in the journal each finished sale's latest summary is. */
#pragma once

#include "control/control.h"

struct summary_location {
    uint64_t entry;      /* 0 if the sale has no summary. */
    uint64_t last_entry; /* The sale's own, when it was summed up. Any later one outdates it. */
};

struct summary_location summaries_find(const struct control *control, uint32_t sale);

/* A zeroed location removes the row. */
void summaries_note(struct control *control, uint32_t sale, struct summary_location location,
                    struct undo *undo);
