/* slots.h - a pointer for each sale's serial, kept in pages, so that a run of deleted sales takes
 * no room. A zeroed one is empty. */
#pragma once

#include "base/chunk_array.h"

struct slots {
    struct chunk_array pages; /* Of pointers, which are NULL once all their sales are gone. */
    uint32_t count;
};

/* What the slot of a deleted sale holds. */
#define SLOT_GONE ((void *)&slot_gone)
extern char slot_gone;

/* NULL if it has never been set. */
void *slots_get(const struct slots *slots, uint32_t serial);
void slots_set(struct slots *slots, uint32_t serial, void *value);

/* Makes an empty one say that all up to `serial` are gone. */
void slots_start_after(struct slots *slots, uint32_t serial);

void slots_free(struct slots *slots);
