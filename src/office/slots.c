#include "office/slots.h"

#include "base/memory.h"

#include <stdlib.h>

enum { PAGE_SLOTS = 4096 };

struct page {
    uint32_t kept; /* How many are not gone. */
    void *slots[PAGE_SLOTS];
};

char slot_gone;

void *slots_get(const struct slots *slots, uint32_t serial)
{
    if (serial == 0 || serial > slots->count)
        return NULL;
    const struct page *page = *(struct page **)chunk_array_at(&slots->pages, serial / PAGE_SLOTS);
    return page == NULL ? SLOT_GONE : page->slots[serial % PAGE_SLOTS];
}

void slots_start_after(struct slots *slots, uint32_t serial)
{
    slots->pages.item_bytes = sizeof(struct page *);
    while (slots->pages.count <= serial / PAGE_SLOTS)
        *(struct page **)chunk_array_add(&slots->pages) = NULL;
    slots->count = serial;
}

static void store(struct slots *slots, uint32_t serial, void *value)
{
    struct page **slot = chunk_array_at(&slots->pages, serial / PAGE_SLOTS);
    if (*slot == NULL) {
        *slot = memory_zeroed(sizeof **slot);
        for (size_t i = 0; i < PAGE_SLOTS; i++)
            (*slot)->slots[i] = SLOT_GONE;
    }
    struct page *page = *slot;
    page->kept += value != SLOT_GONE;
    page->kept -= page->slots[serial % PAGE_SLOTS] != SLOT_GONE;
    page->slots[serial % PAGE_SLOTS] = value;
    if (page->kept == 0) {
        free(page);
        *slot = NULL;
    }
}

void slots_set(struct slots *slots, uint32_t serial, void *value)
{
    while (slots->count < serial) {
        slots_start_after(slots, slots->count + 1);
        store(slots, slots->count, NULL);
    }
    store(slots, serial, value);
}

void slots_free(struct slots *slots)
{
    for (uint32_t i = 0; i < slots->pages.count; i++)
        free(*(struct page **)chunk_array_at(&slots->pages, i));
    chunk_array_free(&slots->pages);
    slots->count = 0;
}
