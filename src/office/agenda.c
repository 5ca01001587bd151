#include "office/agenda.h"

#include "base/memory.h"

#include <stdlib.h>

static void put(struct agenda *agenda, struct appointment *appointment, size_t place)
{
    agenda->heap[place] = appointment;
    appointment->place = place;
}

/* Puts the appointment in the hole at `place`, or as far up or down from it as its time says. */
static void settle(struct agenda *agenda, struct appointment *appointment, size_t place)
{
    struct appointment **heap = agenda->heap;
    for (; place > 1 && heap[place / 2]->time_ms > appointment->time_ms; place /= 2)
        put(agenda, heap[place / 2], place);
    for (size_t child = place * 2; child <= agenda->count; place = child, child *= 2) {
        if (child < agenda->count && heap[child + 1]->time_ms < heap[child]->time_ms)
            child++;
        if (heap[child]->time_ms >= appointment->time_ms)
            break;
        put(agenda, heap[child], place);
    }
    put(agenda, appointment, place);
}

static size_t add_place(struct agenda *agenda)
{
    if (++agenda->count >= agenda->capacity) {
        agenda->capacity = (agenda->count + 1) * 2;
        agenda->heap = memory_resize(agenda->heap, agenda->capacity * sizeof(struct appointment *));
    }
    return agenda->count;
}

void agenda_set(struct agenda *agenda, struct appointment *appointment, int64_t time_ms)
{
    size_t place = appointment->place;
    appointment->time_ms = time_ms;
    if (time_ms != TIME_NEVER) {
        settle(agenda, appointment, place != 0 ? place : add_place(agenda));
    } else if (place != 0) {
        struct appointment *last = agenda->heap[agenda->count--];
        if (last != appointment)
            settle(agenda, last, place);
        appointment->place = 0;
    }
}

struct appointment *agenda_first(const struct agenda *agenda)
{
    return agenda->count > 0 ? agenda->heap[1] : NULL;
}

void agenda_free(struct agenda *agenda)
{
    free(agenda->heap);
    *agenda = (struct agenda){0};
}
