#include "wire/me_json.h"

#include "base/json_writer.h"
#include "sale/room/presence.h"
#include "sale/room/sighting.h"
#include "wire/order_json.h"

#include <sys/param.h>

/* The front is as many as can be admitted in this time. */
enum { FRONT_SECONDS = 2 };

/* Half the least time in which a waiting buyer's admission could come, or the rest of their
 * admission. */
static int64_t poll_seconds(const struct queue_terms *terms, const struct sighting *sighting,
                            int64_t now_ms)
{
    int64_t seconds = presence_poll_ms(terms) / 1000;
    if (sighting->status == PLACE_WAITING) {
        int64_t least_wait = sighting->draw_ms != 0 ? (sighting->draw_ms - now_ms) / 1000
                                                    : sighting->rivals / terms->admit_per_second;
        seconds = MIN(seconds, least_wait / 2);
    } else if (sighting->expires_ms != 0) {
        seconds = MIN(seconds, (sighting->expires_ms - now_ms + 999) / 1000);
    }
    return MAX(1, seconds);
}

static void write_number_or_null(struct buffer *out, int64_t number)
{
    if (number > 0)
        buffer_add_number(out, number);
    else
        buffer_add(out, SLICE("null"));
}

static void write_time_or_null(struct buffer *out, int64_t time_ms)
{
    if (time_ms != 0)
        json_add_time(out, time_ms);
    else
        buffer_add(out, SLICE("null"));
}

static void write_items(struct buffer *out, const struct want *want)
{
    buffer_add(out, SLICE(",\"items\":["));
    for (size_t i = 0; i < want->item_count; i++) {
        buffer_add(out, i == 0 ? SLICE("\"") : SLICE(",\""));
        buffer_add(out, want->items[i]);
        buffer_add_byte(out, '"');
    }
    buffer_add_byte(out, ']');
}

/* Leaves out a line of none. `count` is how many have been written. */
static void write_line(struct buffer *out, struct slice item, int64_t quantity, size_t *count)
{
    if (quantity == 0)
        return;
    buffer_add(out, (*count)++ == 0 ? SLICE("{\"item\":\"") : SLICE(",{\"item\":\""));
    buffer_add(out, item);
    buffer_add(out, SLICE("\",\"quantity\":"));
    buffer_add_number(out, quantity);
    buffer_add_byte(out, '}');
}

static void write_promise(struct buffer *out, const struct promise *promise)
{
    if (promise->is_spare) {
        buffer_add(out, SLICE(",\"spare\":true,\"promised\":null"));
        return;
    }
    buffer_add(out, SLICE(",\"spare\":false,\"promised\":{\"quantity\":"));
    buffer_add_number(out, promise->units);
    buffer_add(out, SLICE(",\"lines\":["));
    for (size_t i = 0, count = 0; i < promise->lines.count; i++)
        write_line(out, promise->lines.wishes[i].item, promise->lines.wishes[i].quantity, &count);
    buffer_add(out, SLICE("]}"));
}

static void write_available(struct buffer *out, const struct sale *sale, uint32_t place,
                            const struct promise *promise)
{
    const struct definition *definition = sale_definition(sale);
    int64_t quantities[SALE_ITEMS_MAX];
    sighting_count_available(sale, place, promise, quantities);
    buffer_add(out, SLICE(",\"available\":["));
    for (size_t i = 0, count = 0; i < definition->item_count; i++)
        write_line(out, definition->items[i].id, quantities[i], &count);
    buffer_add_byte(out, ']');
}

/* What stays the same while a buyer only moves up. */
static void write_firm_members(struct buffer *out, const struct sighting *sighting)
{
    static const char *const statuses[] = {
        [PLACE_WAITING] = "waiting", [PLACE_ADMITTED] = "admitted", [PLACE_LAPSED] = "lapsed"};
    buffer_add(out, SLICE("{\"status\":\""));
    buffer_add_text(out, statuses[sighting->status]);
    buffer_add_byte(out, '"');
    write_items(out, &sighting->want);
    if (sighting->status == PLACE_ADMITTED)
        write_promise(out, &sighting->promise);
    if (sighting->status == PLACE_WAITING) {
        buffer_add(out, sighting->is_unlikely ? SLICE(",\"unlikely\":true,\"draw_at\":")
                                              : SLICE(",\"unlikely\":false,\"draw_at\":"));
        write_time_or_null(out, sighting->draw_ms);
    }
}

/* The gist's `firm_bytes` is where in `out` the position starts. */
static struct me_gist write_place(struct buffer *out, const struct sale *sale, uint32_t place,
                                  const struct rule_context *context)
{
    const struct queue_terms *terms = &sale_definition(sale)->queue;
    struct sighting sighting;
    if (!sighting_take(sale, place, context, &sighting)) {
        buffer_add(out, SLICE("null"));
        return (struct me_gist){0};
    }
    write_firm_members(out, &sighting);
    if (sighting.status == PLACE_ADMITTED)
        write_available(out, sale, place, &sighting.promise);
    buffer_add(out, SLICE(",\"position\":"));
    bool is_near_front = sighting.status == PLACE_WAITING && sighting.draw_ms == 0 &&
                         sighting.rivals < FRONT_SECONDS * terms->admit_per_second;
    struct me_gist gist = {sighting.position, out->size,
                           .expects_news = sighting.status == PLACE_ADMITTED || is_near_front,
                           .should_ask = sighting.should_ask};
    write_number_or_null(out, sighting.position);
    buffer_add(out, SLICE(",\"wait_seconds\":"));
    write_number_or_null(out, sighting.wait_seconds);
    buffer_add(out, SLICE(",\"expires_at\":"));
    write_time_or_null(out, sighting.expires_ms);
    buffer_add(out, SLICE(",\"poll_seconds\":"));
    buffer_add_number(out, poll_seconds(terms, &sighting, context->now_ms));
    buffer_add_byte(out, '}');
    return gist;
}

void place_write_json(struct buffer *out, const struct sale *sale, uint32_t place,
                      const struct rule_context *context)
{
    write_place(out, sale, place, context);
}

struct me_gist me_write_json(struct buffer *out, const struct sale *sale, struct slice buyer,
                             uint32_t place, const struct rule_context *context)
{
    size_t start = out->size;
    bool holds_order = false;
    buffer_add(out, SLICE("{\"orders\":["));
    struct heading heading = sale_heading(sale);
    uint32_t latest = book_latest(&sale->book, buyer);
    for (uint32_t n = latest; n != NO_ORDER; n = book_at(&sale->book, n)->earlier) {
        struct order order;
        sale_read_order(sale, n, &order);
        if (n != latest)
            buffer_add_byte(out, ',');
        order_write_json(out, &heading, &order);
        holds_order |= order.status == ORDER_HELD;
    }
    buffer_add(out, SLICE("],\"queue\":"));
    struct me_gist gist = write_place(out, sale, place, context);
    buffer_add_byte(out, '}');
    gist.firm_bytes = (gist.position > 0 ? gist.firm_bytes : out->size) - start;
    gist.expects_news |= holds_order;
    return gist;
}
