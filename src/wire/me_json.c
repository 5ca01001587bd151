#include "wire/me_json.h"

#include "base/json_text.h"
#include "sale/queue.h"
#include "wire/order_json.h"

#include <sys/param.h>

/* So many polls can be lost before a buyer counts as away. */
enum { POLLS_PER_AWAY = 3 };

/* The front is as many as can be admitted in this time. */
enum { FRONT_SECONDS = 2 };

/* Half the least time in which this buyer's turn could come. */
static int64_t poll_seconds(const struct definition *definition, const struct sighting *sighting,
                            int64_t now_ms)
{
    int64_t most = definition->queue.away_seconds / POLLS_PER_AWAY;
    int64_t least_wait = sighting->position > 0
                             ? sighting->position / definition->queue.admit_per_second
                             : (definition->opens_ms - now_ms) / 1000;
    return MAX(1, sighting->status == PLACE_WAITING ? MIN(least_wait / 2, most) : most);
}

static void write_number_or_null(struct buffer *out, int64_t number)
{
    if (number > 0)
        buffer_add_number(out, number);
    else
        buffer_add(out, SLICE("null"));
}

/* The gist's `firm_bytes` is where in `out` the position starts. */
static struct me_gist write_place(struct buffer *out, struct sale *sale, struct slice buyer,
                                  const struct moment *moment)
{
    static const char *const statuses[] = {
        [PLACE_WAITING] = "waiting", [PLACE_ADMITTED] = "admitted", [PLACE_LAPSED] = "lapsed"};
    struct sighting sighting;
    if (!queue_look(sale, buyer, moment, &sighting)) {
        buffer_add(out, SLICE("null"));
        return (struct me_gist){0};
    }
    buffer_add(out, SLICE("{\"status\":\""));
    buffer_add_text(out, statuses[sighting.status]);
    buffer_add(out, SLICE("\",\"position\":"));
    struct me_gist gist = {sighting.position, out->size, sighting.status == PLACE_ADMITTED};
    if (gist.position > 0)
        gist.expects_news =
            gist.position <= FRONT_SECONDS * sale_definition(sale)->queue.admit_per_second;
    write_number_or_null(out, sighting.position);
    buffer_add(out, SLICE(",\"wait_seconds\":"));
    write_number_or_null(out, sighting.wait_seconds);
    buffer_add(out, SLICE(",\"expires_at\":"));
    if (sighting.expires_ms != 0)
        json_add_time(out, sighting.expires_ms);
    else
        buffer_add(out, SLICE("null"));
    buffer_add(out, SLICE(",\"poll_seconds\":"));
    buffer_add_number(out, poll_seconds(sale_definition(sale), &sighting, moment->now_ms));
    buffer_add_byte(out, '}');
    return gist;
}

void place_write_json(struct buffer *out, struct sale *sale, struct slice buyer,
                      const struct moment *moment)
{
    write_place(out, sale, buyer, moment);
}

struct me_gist me_write_json(struct buffer *out, struct sale *sale, struct slice buyer,
                             const struct moment *moment)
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
    struct me_gist gist = write_place(out, sale, buyer, moment);
    buffer_add_byte(out, '}');
    gist.firm_bytes = (gist.position > 0 ? gist.firm_bytes : out->size) - start;
    gist.expects_news |= holds_order;
    return gist;
}
