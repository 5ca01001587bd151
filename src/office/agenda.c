#include "office/agenda.h"

#include "base/memory.h"

#include <stdlib.h>

static void put(struct agenda *agenda, struct appointment *appointment, size_t slot)
{
    agenda->heap[slot] = appointment;
    appointment->slot = slot;
}

/* Puts the appointment in the hole at `slot`, or as far up or down from it as its time says. */
static void settle(struct agenda *agenda, struct appointment *appointment, size_t slot)
{
    struct appointment **heap = agenda->heap;
    for (; slot > 1 && heap[slot / 2]->time_ms > appointment->time_ms; slot /= 2)
        put(agenda, heap[slot / 2], slot);
    for (size_t child = slot * 2; child <= agenda->count; slot = child, child *= 2) {
        if (child < agenda->count && heap[child + 1]->time_ms < heap[child]->time_ms)
            child++;
        if (heap[child]->time_ms >= appointment->time_ms)
            break;
        put(agenda, heap[child], slot);
    }
    put(agenda, appointment, slot);
}

static size_t add_slot(struct agenda *agenda)
{
    if (++agenda->count >= agenda->capacity) {
        agenda->capacity = (agenda->count + 1) * 2;
        agenda->heap = memory_resize(agenda->heap, agenda->capacity * sizeof(struct appointment *));
    }
    return agenda->count;
}

void agenda_set(struct agenda *agenda, struct appointment *appointment, int64_t time_ms)
{
    size_t slot = appointment->slot;
    appointment->time_ms = time_ms;
    if (time_ms != TIME_NEVER) {
        settle(agenda, appointment, slot != 0 ? slot : add_slot(agenda));
    } else if (slot != 0) {
        struct appointment *last = agenda->heap[agenda->count--];
        if (last != appointment)
            settle(agenda, last, slot);
        appointment->slot = 0;
    }
}

int64_t agenda_next_ms(const struct agenda *agenda)
{
    return agenda->count > 0 ? agenda->heap[1]->time_ms : TIME_NEVER;
}

struct appointment *agenda_first(const struct agenda *agenda)
{
    return agenda->heap[1];
}

void agenda_free(struct agenda *agenda)
{
    free(agenda->heap);
    *agenda = (struct agenda){0};
}

void alarms_set(struct alarms *alarms, uint32_t sale, int64_t time_ms)
{
    struct slice key = {(const char *)&sale, sizeof sale};
    struct alarm *alarm = map_get(&alarms->by_sale, key);
    if (alarm == NULL && time_ms == TIME_NEVER)
        return;
    if (alarm == NULL) {
        alarm = memory_zeroed(sizeof *alarm);
        alarm->sale = sale;
        map_put(&alarms->by_sale, key, alarm);
    }
    agenda_set(&alarms->agenda, &alarm->appointment, time_ms);
    if (time_ms == TIME_NEVER)
        free(map_put(&alarms->by_sale, key, NULL));
}

void alarms_free(struct alarms *alarms)
{
    agenda_free(&alarms->agenda);
    map_free(&alarms->by_sale, free);
}
