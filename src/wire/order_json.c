#include "wire/order_json.h"

#include "base/hex.h"
#include "base/json_writer.h"

/* Big-endian, so that a sale's ids sort in order of arrival. */
struct id_bytes {
    uint32_t sale;
    uint32_t number;
    uint64_t secret;
};

void order_id_write(struct buffer *out, struct order_id id)
{
    struct id_bytes bytes = {htobe32(id.sale), htobe32(id.number), htobe64(id.secret)};
    hex_write(out, (struct slice){(const char *)&bytes, sizeof bytes});
}

bool order_id_read(struct slice text, struct order_id *id)
{
    struct id_bytes bytes = {0};
    bool is_hex = hex_read(text, (char *)&bytes, sizeof bytes);
    *id = (struct order_id){be32toh(bytes.sale), be32toh(bytes.number), be64toh(bytes.secret)};
    return is_hex;
}

struct slice order_status_name(enum order_status status)
{
    static const char *const names[ORDER_STATUS_END] = {
        [ORDER_HELD] = "held",
        [ORDER_PAID] = "paid",
        [ORDER_CANCELLED] = "cancelled",
        [ORDER_EXPIRED] = "expired",
        [ORDER_REFUND_DUE] = "refund_due",
        [ORDER_REFUNDED] = "refunded",
        [ORDER_WON] = "won",
    };
    return slice_of(names[status]);
}

bool order_status_read(struct slice name, enum order_status *status)
{
    for (*status = ORDER_HELD; *status < ORDER_STATUS_END; ++*status)
        if (slice_equal(name, order_status_name(*status)))
            return true;
    return false;
}

/* Ids and names need no escaping. */
static inline void write_line_list(struct buffer *out, const struct order *order,
                                   struct currency currency, int64_t *units, int64_t *total)
{
    struct line line;
    buffer_add_byte(out, '[');
    for (struct slice lines = order->lines; line_next(&lines, &line);) {
        buffer_add(out, *units == 0 ? SLICE("{\"item\":\"") : SLICE(",{\"item\":\""));
        buffer_add(out, line.item);
        buffer_add(out, SLICE("\",\"quantity\":"));
        buffer_add_number(out, line.quantity);
        buffer_add(out, SLICE(",\"price\":\""));
        money_write(out, line.price, currency);
        buffer_add(out, SLICE("\"}"));
        *units += line.quantity;
        *total += line.quantity * line.price;
    }
    buffer_add_byte(out, ']');
}

void order_lines_write_json(struct buffer *out, const struct order *order, struct currency currency)
{
    write_line_list(out, order, currency, &(int64_t){0}, &(int64_t){0});
}

static void write_lines(struct buffer *out, const struct order *order, struct currency currency)
{
    int64_t units = 0;
    int64_t total = 0;
    buffer_add(out, SLICE(",\"lines\":"));
    write_line_list(out, order, currency, &units, &total);
    buffer_add(out, SLICE(",\"quantity\":"));
    buffer_add_number(out, units);
    buffer_add(out, SLICE(",\"total\":\""));
    money_write(out, total, currency);
    if (order->status == ORDER_WON) {
        buffer_add(out, SLICE("\",\"amount\":\""));
        money_write(out, total, currency);
    }
    buffer_add(out, SLICE("\",\"currency\":\""));
    buffer_add_text(out, currency.code);
    buffer_add_byte(out, '"');
}

static void write_times(struct buffer *out, const struct order *order)
{
    buffer_add(out, SLICE(",\"created_at\":"));
    json_add_time(out, order->created_ms);
    buffer_add(out, SLICE(",\"expires_at\":"));
    if (order->status == ORDER_HELD)
        json_add_time(out, order->expires_ms);
    else
        buffer_add(out, SLICE("null"));
}

static void write_details(struct buffer *out, const struct order *order)
{
    buffer_add(out, SLICE(",\"payment_id\":"));
    if (order->payment_id.size > 0)
        json_add_string(out, order->payment_id);
    else
        buffer_add(out, SLICE("null"));
    buffer_add(out, SLICE(",\"payment_method\":"));
    json_add_string(out, order->payment_method);
    buffer_add(out, SLICE(",\"address\":"));
    json_add_string(out, order->address);
}

void order_write_json(struct buffer *out, const struct heading *sale, const struct order *order)
{
    buffer_add(out, SLICE("{\"id\":\""));
    order_id_write(out, order->id);
    buffer_add(out, SLICE("\",\"sale\":\""));
    buffer_add(out, sale->name);
    buffer_add(out, SLICE("\",\"buyer\":"));
    json_add_string(out, order->buyer);
    buffer_add(out, SLICE(",\"status\":\""));
    buffer_add(out, order_status_name(order->status));
    buffer_add(out, SLICE("\",\"version\":"));
    buffer_add_number(out, order->version);
    write_lines(out, order, sale->currency);
    write_times(out, order);
    write_details(out, order);
    if (order->presale.size > 0) {
        buffer_add(out, SLICE(",\"presale\":"));
        json_add_string(out, order->presale);
    }
    if (sale->rehearsal)
        buffer_add(out, SLICE(",\"rehearsal\":true"));
    buffer_add_byte(out, '}');
}
