#include "wire/state_json.h"

#include "base/hex.h"
#include "base/json_writer.h"

#include <jansson.h>
#include <sys/param.h>

enum { POLL_SECONDS_MAX = 30 };

const char *phase_name(enum phase phase)
{
    static const char *const names[] = {
        [PHASE_SCHEDULED] = "scheduled", [PHASE_OPEN] = "open",         [PHASE_PAUSED] = "paused",
        [PHASE_ALL_HELD] = "all_held",   [PHASE_SOLD_OUT] = "sold_out", [PHASE_CLOSED] = "closed",
    };
    return names[phase];
}

static void write_phase(struct buffer *out, enum phase phase)
{
    buffer_add(out, SLICE("\"phase\":\""));
    buffer_add_text(out, phase_name(phase));
    buffer_add_byte(out, '"');
}

static void write_order_url(struct buffer *out, struct slice name, const struct sale_state *state)
{
    if (!state->opened)
        return;
    buffer_add(out, SLICE(",\"order_url\":\"/v1/sales/"));
    buffer_add(out, name);
    buffer_add(out, SLICE("/orders"));
    if (state->stock.definition->secret_url) {
        buffer_add_byte(out, '/');
        hex_write(out, (struct slice){state->url_secret, URL_SECRET_BYTES});
    }
    buffer_add_byte(out, '"');
}

/* Pages ask often only while an answer could change what their buyer can do. */
static int64_t poll_seconds(enum phase phase, int64_t until_opening_ms)
{
    switch (phase) {
    case PHASE_SCHEDULED:
        return MAX(1, MIN(until_opening_ms / 2000, POLL_SECONDS_MAX));
    case PHASE_SOLD_OUT:
        return 15;
    case PHASE_CLOSED:
        return POLL_SECONDS_MAX;
    default:
        return 2;
    }
}

/* One significant digit: enough for a buyer, and no live sales figure for a rival. */
static int64_t coarse(int64_t units)
{
    int64_t step = 1;
    while (units / step >= 10)
        step *= 10;
    return units / step * step;
}

static void write_coarse_items(struct buffer *out, const struct stock *stock)
{
    buffer_add(out, SLICE(",\"items\":["));
    for (size_t i = 0; i < stock->definition->item_count; i++) {
        int64_t left = stock_on_sale(stock, i);
        buffer_add(out, i == 0 ? SLICE("{\"id\":\"") : SLICE(",{\"id\":\""));
        buffer_add(out, stock->definition->items[i].id);
        buffer_add(out, SLICE("\",\"status\":\""));
        if (left > 0)
            buffer_add(out, SLICE("available"));
        else
            buffer_add(out, stock_may_return(stock, i) ? SLICE("all_held") : SLICE("sold_out"));
        buffer_add(out, SLICE("\",\"left\":"));
        buffer_add_number(out, coarse(left));
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

static void write_hex_member(struct buffer *out, const char *name, struct slice bytes)
{
    buffer_add_format(out, ",\"%s\":\"", name);
    hex_write(out, bytes);
    buffer_add_byte(out, '"');
}

/* A seed is committed to before its draw, and revealed once it has been used. */
static void write_room(struct buffer *out, const struct room_state *room)
{
    buffer_add(out, SLICE(",\"queue\":{\"waiting\":"));
    buffer_add_number(out, coarse(room->waiting));
    if (room->is_drawn) {
        struct slice seed = {room->seed, sizeof room->seed};
        struct sha256 commitment = sha256_of(seed);
        write_hex_member(out, "commitment", sha256_slice(&commitment));
        write_hex_member(out, "seed", seed);
        buffer_add(out, SLICE(",\"shuffled\":"));
        buffer_add_number(out, room->drawn_count);
    }
    if (room->is_sealed)
        write_hex_member(out, room->is_drawn ? "next_commitment" : "commitment",
                         sha256_slice(&room->commitment));
    buffer_add_byte(out, '}');
}

static void write_open_presales(struct buffer *out, const struct sale_state *state, int64_t now_ms)
{
    const struct definition *definition = state->stock.definition;
    buffer_add(out, SLICE(",\"presales\":["));
    for (size_t i = 0, shown = 0; i < definition->presale_count; i++) {
        if (!sale_state_presale_is_open(state, i, now_ms))
            continue;
        buffer_add(out, shown++ == 0 ? SLICE("{\"id\":") : SLICE(",{\"id\":"));
        json_add_string(out, definition->presales[i].id);
        buffer_add(out, SLICE(",\"left\":"));
        int64_t available = stock_counts(&state->stock).available;
        buffer_add_number(out, coarse(MIN(stock_quota_left(&state->stock, i), available)));
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

void state_write_figures(struct buffer *out, const struct sale_state *state, int64_t now_ms)
{
    const struct definition *definition = state->stock.definition;
    write_coarse_items(out, &state->stock);
    if (definition->queue.method != QUEUE_NONE)
        write_room(out, &state->room);
    if (definition->presale_count > 0)
        write_open_presales(out, state, now_ms);
}

void state_write_json(struct buffer *out, struct slice name, const struct sale_state *state,
                      int64_t now_ms)
{
    const struct definition *definition = state->stock.definition;
    enum phase phase = sale_state_phase(state, now_ms);
    buffer_add_byte(out, '{');
    write_phase(out, phase);
    buffer_add(out, SLICE(",\"now\":"));
    json_add_time(out, now_ms);
    buffer_add(out, SLICE(",\"opens_at\":"));
    json_add_time(out, sale_state_opens_ms(state));
    if (sale_state_closes_ms(state) != TIME_NEVER) {
        buffer_add(out, SLICE(",\"closes_at\":"));
        json_add_time(out, sale_state_closes_ms(state));
    }
    buffer_add(out, SLICE(",\"poll_seconds\":"));
    buffer_add_number(out, poll_seconds(phase, definition->opens_ms - now_ms));
    state_write_figures(out, state, now_ms);
    write_order_url(out, name, state);
    buffer_add_byte(out, '}');
}

/* Leaves the object open. */
static void write_counts(struct buffer *out, struct counts counts)
{
    buffer_add(out, SLICE("{\"stock\":"));
    buffer_add_number(out, counts.stock);
    buffer_add(out, SLICE(",\"available\":"));
    buffer_add_number(out, counts.available);
    buffer_add(out, SLICE(",\"held\":"));
    buffer_add_number(out, counts.held);
    buffer_add(out, SLICE(",\"paid\":"));
    buffer_add_number(out, counts.paid);
}

static void write_id_and_phase(struct buffer *out, struct slice name,
                               const struct sale_state *state, int64_t now_ms)
{
    buffer_add(out, SLICE("{\"id\":"));
    json_add_string(out, name);
    buffer_add_byte(out, ',');
    write_phase(out, sale_state_phase(state, now_ms));
}

void sale_write_json(struct buffer *out, struct slice name, const struct sale_state *state,
                     int64_t now_ms)
{
    const struct stock *stock = &state->stock;
    write_id_and_phase(out, name, state, now_ms);
    json_put_members(out, stock->definition->document);
    write_order_url(out, name, state);
    buffer_add(out, SLICE(",\"counts\":"));
    write_counts(out, stock_counts(stock));
    buffer_add(out, SLICE(",\"items\":{"));
    for (size_t i = 0; i < stock->definition->item_count; i++) {
        if (i > 0)
            buffer_add_byte(out, ',');
        json_add_string(out, stock->definition->items[i].id);
        buffer_add_byte(out, ':');
        write_counts(out, stock_item_counts(stock, i));
        buffer_add_byte(out, '}');
    }
    buffer_add(out, SLICE("}}}"));
}

/* A document starts with its title, so the rest, which may hold a picture, is never parsed. */
static void write_title(struct buffer *out, struct slice document)
{
    slice_cut(&document, ':');
    json_t *title =
        json_loadb(document.data, document.size, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL);
    json_add_string(out, (struct slice){json_string_value(title), json_string_length(title)});
    json_decref(title);
}

void sale_write_summary_json(struct buffer *out, struct slice name, const struct sale_state *state,
                             int64_t now_ms)
{
    write_id_and_phase(out, name, state, now_ms);
    buffer_add(out, SLICE(",\"title\":"));
    write_title(out, state->stock.definition->document);
    buffer_add(out, SLICE(",\"opens_at\":"));
    json_add_time(out, sale_state_opens_ms(state));
    buffer_add(out, SLICE(",\"counts\":"));
    write_counts(out, stock_counts(&state->stock));
    buffer_add(out, SLICE("}}"));
}
