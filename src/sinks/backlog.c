#include "sinks/backlog.h"

#include "base/check.h"
#include "base/memory.h"

#include <stdlib.h>
#include <sys/param.h>

#define NO_NUMBER UINT64_MAX

struct backlog_item {
    uint32_t sale;
    uint32_t order;
    uint32_t entry; /* The low half of its position's. */
    uint32_t events;
    uint32_t back : 24; /* How far before it the last event of its order is, or 0. */
    uint32_t type : 6;
    uint32_t is_taken : 1;
    uint32_t is_chosen : 1;
};

/* An event's slot is its place in the ring. */
enum { SLOTS = BACKLOG_CHUNKS * BACKLOG_CHUNK_EVENTS };

static struct backlog_item *item_at(const struct backlog *backlog, uint64_t number)
{
    uint64_t slot = number % SLOTS;
    return &backlog->chunks[slot / BACKLOG_CHUNK_EVENTS][slot % BACKLOG_CHUNK_EVENTS];
}

static uint32_t slot_of(uint64_t number)
{
    return number == NO_NUMBER ? INDEX_NONE : (uint32_t)(number % SLOTS);
}

static uint32_t hash_of(uint32_t sale, uint32_t order)
{
    uint64_t key = (uint64_t)sale << 32 | order;
    return index_hash((struct slice){(const char *)&key, sizeof key});
}

static uint64_t find_last(const struct backlog *backlog, uint32_t sale, uint32_t order)
{
    struct index_search search = index_search(&backlog->last_of_order, hash_of(sale, order));
    for (uint32_t slot = index_next(&search); slot != INDEX_NONE; slot = index_next(&search)) {
        const struct backlog_item *item = item_at(backlog, slot);
        if (item->sale == sale && item->order == order)
            return backlog->front + (slot + SLOTS - slot_of(backlog->front)) % SLOTS;
    }
    return NO_NUMBER;
}

/* The event before this one in its order, if that is still waiting. */
static uint64_t earlier_than(const struct backlog *backlog, uint64_t number)
{
    uint64_t earlier = number - item_at(backlog, number)->back;
    bool waits =
        earlier < number && earlier >= backlog->front && !item_at(backlog, earlier)->is_taken;
    return waits ? earlier : NO_NUMBER;
}

void backlog_free(struct backlog *backlog)
{
    for (size_t i = 0; i < BACKLOG_CHUNKS; i++)
        free(backlog->chunks[i]);
    index_free(&backlog->last_of_order);
    *backlog = (struct backlog){0};
}

void backlog_add(struct backlog *backlog, const struct event *event)
{
    CHECK(backlog_room(backlog) > 0 && (unsigned)event->fact->type < EVENT_TYPES);
    uint64_t number = backlog->end++;
    if (number % BACKLOG_CHUNK_EVENTS == 0)
        backlog->chunks[slot_of(number) / BACKLOG_CHUNK_EVENTS] =
            memory_new(BACKLOG_CHUNK_EVENTS * sizeof(struct backlog_item));

    struct order_id order = order_of_event(event);
    uint64_t last = find_last(backlog, order.sale, order.number);
    *item_at(backlog, number) = (struct backlog_item){
        .sale = order.sale,
        .order = order.number,
        .entry = (uint32_t)event->before.entry,
        .events = event->before.events,
        .back = last == NO_NUMBER ? 0 : (number - last) & 0xffffff,
        .type = event->fact->type & (EVENT_TYPES - 1),
    };
    index_move(&backlog->last_of_order, hash_of(order.sale, order.number), slot_of(last),
               slot_of(number));
    backlog->last_entry = event->before.entry;
    backlog->waiting++;

    struct backlog_type *type = &backlog->types[event->fact->type];
    if (type->waiting++ == 0)
        *type = (struct backlog_type){1, number, event->before, event->time_ms};
}

static bool is_waiting(const struct backlog_item *item, uint64_t types)
{
    return !item->is_taken && (types & type_bit(item->type)) != 0;
}

static void free_taken(struct backlog *backlog)
{
    while (backlog->front < backlog->end && item_at(backlog, backlog->front)->is_taken) {
        struct backlog_item **chunk =
            &backlog->chunks[slot_of(backlog->front) / BACKLOG_CHUNK_EVENTS];
        if (++backlog->front % BACKLOG_CHUNK_EVENTS == 0) {
            free(*chunk);
            *chunk = NULL;
        }
    }
    /* The index keeps its pages, so a long backlog that has drained starts afresh. */
    if (backlog->waiting == 0 && backlog->end >= BACKLOG_CHUNK_EVENTS)
        backlog_free(backlog);
}

static void mark_taken(struct backlog *backlog, uint64_t number)
{
    struct backlog_item *item = item_at(backlog, number);
    if (find_last(backlog, item->sale, item->order) == number)
        index_move(&backlog->last_of_order, hash_of(item->sale, item->order), slot_of(number),
                   INDEX_NONE);
    item->is_taken = true;
    backlog->waiting--;

    struct backlog_type *type = &backlog->types[item->type];
    if (--type->waiting > 0)
        while (!is_waiting(item_at(backlog, type->oldest), type_bit(item->type)))
            type->oldest++;
}

void backlog_drop_order(struct backlog *backlog, struct order_id order)
{
    for (uint64_t number = find_last(backlog, order.sale, order.number); number != NO_NUMBER;
         number = earlier_than(backlog, number))
        mark_taken(backlog, number);
    free_taken(backlog);
}

/* How many must be chosen for this event: itself, and those before it in its order. */
static size_t count_needed(const struct backlog *backlog, uint64_t number)
{
    size_t count = 0;
    for (; number != NO_NUMBER && !item_at(backlog, number)->is_chosen;
         number = earlier_than(backlog, number))
        count++;
    return count;
}

/* Chooses the oldest `count` of the `needed`. */
static void choose_oldest(struct backlog *backlog, uint64_t number, size_t needed,
                          uint64_t *numbers, size_t count)
{
    for (; needed > 0; needed--, number = earlier_than(backlog, number)) {
        if (needed <= count) {
            item_at(backlog, number)->is_chosen = true;
            numbers[needed - 1] = number;
        }
    }
}

static int compare_numbers(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

size_t backlog_choose(struct backlog *backlog, uint64_t types, uint64_t *numbers, size_t most)
{
    uint64_t left = 0;
    uint64_t number = NO_NUMBER;
    for (unsigned type = 0; type < EVENT_TYPES; type++) {
        if ((types & type_bit(type)) != 0 && backlog->types[type].waiting > 0) {
            left += backlog->types[type].waiting;
            number = MIN(number, backlog->types[type].oldest);
        }
    }
    size_t count = 0;
    for (; left > 0 && count < most; number++) {
        if (!is_waiting(item_at(backlog, number), types))
            continue;
        size_t needed = count_needed(backlog, number);
        if (count > 0 && count + needed > most)
            break;
        choose_oldest(backlog, number, needed, numbers + count, MIN(needed, most));
        count += MIN(needed, most);
        left--;
    }
    for (size_t i = 0; i < count; i++)
        item_at(backlog, numbers[i])->is_chosen = false;
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    return count;
}

struct cursor backlog_position(const struct backlog *backlog, uint64_t number)
{
    const struct backlog_item *item = item_at(backlog, number);
    uint32_t entries_since = (uint32_t)backlog->last_entry - item->entry;
    return (struct cursor){.entry = backlog->last_entry - entries_since, .events = item->events};
}

uint32_t backlog_sale(const struct backlog *backlog, uint64_t number)
{
    return item_at(backlog, number)->sale;
}

bool backlog_take(struct backlog *backlog, uint64_t number, const struct event *event)
{
    CHECK(earlier_than(backlog, number) == NO_NUMBER);
    struct backlog_type *type = &backlog->types[item_at(backlog, number)->type];
    bool is_oldest = type->oldest == number;
    if (is_oldest) {
        type->floor = event->after;
        type->floor_ms = event->time_ms;
    }
    mark_taken(backlog, number);
    free_taken(backlog);
    return is_oldest;
}
