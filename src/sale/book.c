#include "sale/book.h"

enum { TEXTS_TOGETHER = 3 };

/* Three texts behind one pointer: their sizes, then their bytes. */
static const char *keep_texts(struct arena *arena, struct slice a, struct slice b, struct slice c)
{
    uint16_t sizes[TEXTS_TOGETHER] = {(uint16_t)a.size, (uint16_t)b.size, (uint16_t)c.size};
    if (a.size + b.size + c.size == 0)
        return NULL;
    char *kept = arena_take(arena, sizeof sizes + a.size + b.size + c.size);
    memcpy(kept, sizes, sizeof sizes);
    slice_copy(a, kept + sizeof sizes);
    slice_copy(b, kept + sizeof sizes + a.size);
    slice_copy(c, kept + sizeof sizes + a.size + b.size);
    return kept;
}

static void read_texts(const char *kept, struct slice *a, struct slice *b, struct slice *c)
{
    if (kept == NULL) {
        *a = *b = *c = (struct slice){0};
        return;
    }
    uint16_t sizes[TEXTS_TOGETHER];
    memcpy(sizes, kept, sizeof sizes);
    *a = (struct slice){kept + sizeof sizes, sizes[0]};
    *b = (struct slice){a->data + a->size, sizes[1]};
    *c = (struct slice){b->data + b->size, sizes[2]};
}

struct book book_empty(void)
{
    return (struct book){.bookings.item_bytes = sizeof(struct booking)};
}

void book_free(struct book *book)
{
    shelf_free(&book->bookings);
    index_free(&book->latest_by_buyer);
    arena_free(&book->texts);
}

void book_read(const struct book *book, uint32_t number, struct order *order)
{
    const struct booking *booking = book_at(book, number);
    order->id.number = number;
    order->id.secret = booking->secret;
    order->version = booking->version;
    order->status = booking->status;
    order->kept = booking->kept;
    order->created_ms = booking->created_ms;
    read_texts(booking->terms, &order->buyer, &order->key, &order->lines);
    read_texts(booking->details, &order->payment_id, &order->payment_method, &order->address);
}

static struct slice buyer_of(const struct book *book, uint32_t number)
{
    struct slice buyer;
    struct slice other;
    read_texts(book_at(book, number)->terms, &buyer, &other, &(struct slice){0});
    return buyer;
}

static uint32_t find_latest(const struct book *book, struct slice buyer, uint32_t hash)
{
    struct index_search search = index_search(&book->latest_by_buyer, hash);
    uint32_t number = index_next(&search);
    while (number != NO_ORDER && !slice_equal(buyer_of(book, number), buyer))
        number = index_next(&search);
    return number;
}

uint32_t book_latest(const struct book *book, struct slice buyer)
{
    return find_latest(book, buyer, index_hash(buyer));
}

void book_foresee(const struct book *book, struct slice buyer)
{
    index_foresee(&book->latest_by_buyer, index_hash(buyer));
}

static void add(struct book *book, const struct order *order)
{
    uint32_t hash = index_hash(order->buyer);
    uint32_t earlier = find_latest(book, order->buyer, hash);
    index_move(&book->latest_by_buyer, hash, earlier, order->id.number);
    *(struct booking *)shelf_add(&book->bookings) = (struct booking){
        .secret = order->id.secret,
        .created_ms = order->created_ms,
        .terms = keep_texts(&book->texts, order->buyer, order->key, order->lines),
        .earlier = earlier,
    };
}

static bool has_details(const struct booking *booking, const struct order *order)
{
    struct slice payment_id;
    struct slice payment_method;
    struct slice address;
    read_texts(booking->details, &payment_id, &payment_method, &address);
    return slice_equal(payment_id, order->payment_id) &&
           slice_equal(payment_method, order->payment_method) &&
           slice_equal(address, order->address);
}

struct booking *book_write(struct book *book, const struct order *order)
{
    if (order->id.number == book_count(book))
        add(book, order);
    struct booking *booking = book_at(book, order->id.number);
    booking->version = order->version;
    booking->status = (uint8_t)order->status;
    booking->kept = order->kept;
    if (!has_details(booking, order))
        booking->details =
            keep_texts(&book->texts, order->payment_id, order->payment_method, order->address);
    return booking;
}

void book_remove_last(struct book *book)
{
    uint32_t last = book_count(book) - 1;
    index_move(&book->latest_by_buyer, index_hash(buyer_of(book, last)), last,
               book_at(book, last)->earlier);
    book->bookings.count = last;
}
