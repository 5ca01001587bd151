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
    index_free(&book->latest_by_payment);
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

static struct slice first_text(const char *kept)
{
    struct slice first;
    read_texts(kept, &first, &(struct slice){0}, &(struct slice){0});
    return first;
}

static struct slice buyer_of(const struct booking *booking)
{
    return first_text(booking->terms);
}

static struct slice payment_of(const struct booking *booking)
{
    return first_text(booking->details);
}

static uint32_t find_latest(const struct book *book, const struct index *index,
                            struct slice (*key_of)(const struct booking *), struct slice key,
                            uint32_t hash)
{
    struct index_search search = index_search(index, hash);
    uint32_t number = index_next(&search);
    while (number != NO_ORDER && !slice_equal(key_of(book_at(book, number)), key))
        number = index_next(&search);
    return number;
}

/* Makes `number` the latest order with that key, and returns the one that was. */
static uint32_t link_latest(const struct book *book, struct index *index,
                            struct slice (*key_of)(const struct booking *), struct slice key,
                            uint32_t number)
{
    uint32_t hash = index_hash(key);
    uint32_t earlier = find_latest(book, index, key_of, key, hash);
    index_move(index, hash, earlier, number);
    return earlier;
}

uint32_t book_latest(const struct book *book, struct slice buyer)
{
    return find_latest(book, &book->latest_by_buyer, buyer_of, buyer, index_hash(buyer));
}

uint32_t book_latest_paid_by(const struct book *book, struct slice payment_id)
{
    return find_latest(book, &book->latest_by_payment, payment_of, payment_id,
                       index_hash(payment_id));
}

void book_foresee(const struct book *book, struct slice buyer)
{
    index_foresee(&book->latest_by_buyer, index_hash(buyer));
}

static void add(struct book *book, const struct order *order)
{
    uint32_t earlier =
        link_latest(book, &book->latest_by_buyer, buyer_of, order->buyer, order->id.number);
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
    booking->is_personal |= order->address.size + order->payment_method.size > 0;
    if (order->payment_id.size > 0 && payment_of(booking).size == 0)
        booking->same_payment = link_latest(book, &book->latest_by_payment, payment_of,
                                            order->payment_id, order->id.number);
    if (!has_details(booking, order))
        booking->details =
            keep_texts(&book->texts, order->payment_id, order->payment_method, order->address);
    return booking;
}

void book_restore(struct book *book, uint32_t number, const struct booking *before)
{
    struct booking *booking = book_at(book, number);
    if (payment_of(booking).size > payment_of(before).size)
        index_move(&book->latest_by_payment, index_hash(payment_of(booking)), number,
                   booking->same_payment);
    if (before->version == 0) {
        index_move(&book->latest_by_buyer, index_hash(buyer_of(booking)), number, booking->earlier);
        book->bookings.count--;
    }
    *booking = *before;
}
