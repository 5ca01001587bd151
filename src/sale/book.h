/* book.h - all the orders of one sale, kept small: found by number, or by buyer. It judges nothing.
 */
#pragma once

#include "base/arena.h"
#include "base/index.h"
#include "base/shelf.h"
#include "sale/order.h"

#define NO_ORDER INDEX_NONE

struct booking {
    uint64_t secret;
    int64_t created_ms;
    int64_t deadline_ms; /* While it is held, by the holds' own clock: see holds.h. */
    const char *terms;   /* Buyer, key and lines. */
    const char *details; /* Payment id, payment method and address; NULL if all are empty. */
    uint32_t earlier;    /* The buyer's order before this one, or NO_ORDER. */
    uint32_t version;
    uint32_t moves_heard; /* How often all the holds had been moved, as of its last fact. */
    uint8_t status;
    bool kept;
    uint8_t edits;
};

struct book {
    struct shelf bookings;
    struct index latest_by_buyer;
    struct arena texts;
};

struct book book_empty(void);
void book_free(struct book *book);

static inline uint32_t book_count(const struct book *book)
{
    return book->bookings.count;
}

static inline struct booking *book_at(const struct book *book, uint32_t number)
{
    return shelf_at(&book->bookings, number);
}

/* Fills in all but the order's sale and `expires_ms`. Its texts are the book's. */
void book_read(const struct book *book, uint32_t number, struct order *order);

/* The buyer's newest order, or NO_ORDER. */
uint32_t book_latest(const struct book *book, struct slice buyer);

/* Starts to fetch what book_latest will need, which in a large book is a cache miss. */
void book_foresee(const struct book *book, struct slice buyer);

/* Adds the next order, or changes one that is there, in all that book_read gives. */
struct booking *book_write(struct book *book, const struct order *order);

/* Takes back the last order that was added. */
void book_remove_last(struct book *book);
