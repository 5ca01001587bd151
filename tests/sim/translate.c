#include "translate.h"

#include "report.h"

struct slice text_of(struct text *room, char letter, int number)
{
    char *end = room->bytes + sizeof room->bytes;
    char *at = end;
    do
        *--at = (char)('0' + number % 10);
    while ((number /= 10) > 0);
    *--at = letter;
    return (struct slice){at, (size_t)(end - at)};
}

struct slice optional_text_of(struct text *room, char letter, int number)
{
    return number == 0 ? (struct slice){0} : text_of(room, letter, number);
}

static int32_t number_in(struct slice text)
{
    uint64_t number = 0;
    REQUIRE(text.size == 0 || slice_to_number(slice_after(text, 1), INT32_MAX, &number),
            "nobody sent the text \"%.*s\"", SLICE_ARGS(text));
    return (int32_t)number;
}

static const struct definition *pack_and_unpack(const struct definition *draft)
{
    struct buffer packed = {0};
    definition_pack(&packed, draft);
    const struct definition *definition = definition_unpack(buffer_slice(&packed));
    buffer_free(&packed);
    REQUIRE(definition != NULL, "a sound definition was refused");
    return definition;
}

const struct definition *definition_of(const struct terms *terms)
{
    static char document[SALE_DOCUMENT_BYTES];
    struct text ids[ITEMS + PRESALES];
    struct item items[ITEMS];
    struct presale presales[PRESALES];
    struct definition draft = {
        .opens_ms = terms->opens_ms,
        .closes_ms = terms->closes_ms,
        .currency = terms->is_in_yen ? (struct currency){"JPY", 0} : (struct currency){"USD", 2},
        .capacity = terms->capacity,
        .limit_per_buyer = terms->limit,
        .hold_seconds = terms->hold_seconds,
        .grace_seconds = terms->grace_seconds,
        .secret_url = terms->has_secret_url,
        .items = items,
        .presales = presales,
        .queue = {(enum queue_method)terms->queue.method, terms->queue.spare_buyers,
                  terms->queue.admission_seconds, terms->queue.admit_per_second,
                  terms->queue.away_seconds, terms->queue.shuffle_ms},
        .packet = {.amount = terms->packet.amount,
                   .split = terms->packet.is_split_equally ? SPLIT_EQUAL : SPLIT_RANDOM,
                   .expire_seconds = (int32_t)terms->packet.expire_seconds},
        .document = {document, (size_t)terms->document_bytes},
    };
    for (int i = 0; i < ITEMS; i++)
        if (terms->items[i].exists)
            items[draft.item_count++] =
                (struct item){text_of(&ids[i], 'i', i), terms->items[i].stock,
                              terms->items[i].price, terms->items[i].limit};
    for (int i = 0; i < PRESALES; i++)
        if (terms->presales[i].exists)
            presales[draft.presale_count++] =
                (struct presale){text_of(&ids[ITEMS + i], 'e', i), terms->presales[i].opens_ms,
                                 terms->presales[i].closes_ms, .quota = terms->presales[i].quota,
                                 .uses_queue = terms->presales[i].uses_queue};
    return pack_and_unpack(&draft);
}

struct ticket ticket_of(const struct order *order)
{
    struct ticket ticket = {
        .secret = order->id.secret,
        .created_ms = order->created_ms,
        .expires_ms = order->expires_ms,
        .number = (int32_t)order->id.number,
        .version = (int32_t)order->version,
        .status = (int32_t)order->status,
        .is_kept = order->kept,
        .is_renewal = order->is_renewal,
        .leeway_ms = order->leeway_ms,
        .buyer = number_in(order->buyer),
        .key = number_in(order->key),
        .presale = order->presale.size == 0 ? NO_PRESALE : number_in(order->presale),
        .payment = number_in(order->payment_id),
        .address = number_in(order->address),
    };
    struct line line;
    for (struct slice lines = order->lines; line_next(&lines, &line);) {
        ticket.quantities[number_in(line.item)] += (int32_t)line.quantity;
        ticket.prices[number_in(line.item)] = (int32_t)line.price;
    }
    return ticket;
}

static struct desire desire_of(struct slice packed)
{
    struct want want;
    REQUIRE(want_unpack(packed, &want), "a want cannot be read");
    struct desire desire = {.count = (int)want.item_count};
    for (size_t i = 0; i < want.item_count; i++)
        desire.items[i] = number_in(want.items[i]);
    for (size_t i = 0; i < want.presale_count; i++)
        desire.presales |= 1 << number_in(want.presales[i]);
    return desire;
}

static struct offer offer_of(struct slice packed)
{
    struct promise promise;
    REQUIRE(promise_unpack(packed, &promise), "a promise cannot be read");
    struct offer offer = {promise.is_spare,
                          promise.presale.size == 0 ? NO_PRESALE : number_in(promise.presale),
                          .units = (int32_t)promise.units};
    offer.is_short = promise.is_short;
    for (size_t i = 0; i < promise.lines.count; i++) {
        int item = number_in(promise.lines.wishes[i].item);
        offer.quantities[item] = (int32_t)promise.lines.wishes[i].quantity;
        offer.is_short_of[item] = (promise.short_lines >> i & 1) != 0;
    }
    return offer;
}

static void add_room_fields(struct change *change, const struct fact *fact)
{
    enum fact_type type = fact->type;
    if (type == FACT_ROOM_SEALED)
        slice_copy(fact->seed, change->seed.bytes);
    else if (type != FACT_LISTENER_REPORTED)
        change->figure = type == FACT_PLACE_TAKEN ? number_in(fact->buyer) : (int64_t)fact->place;
    if (type == FACT_PLACE_TAKEN || type == FACT_PLACE_CHANGED)
        change->desire = desire_of(fact->want);
    if (type == FACT_PLACE_TAKEN || type == FACT_PLACE_PRESENT || type == FACT_PLACE_ABSENT)
        change->listener = fact->listener;
    if (type == FACT_PLACE_ADMITTED || type == FACT_PLACE_PROMISED)
        change->offer = offer_of(fact->promise);
    change->is_missed = type == FACT_PLACE_RETURNED && fact->is_missed;
}

void ranks_of(const struct seed *seed, int count, int ranks[PLACES_MAX])
{
    struct draw draw = draw_make(seed->bytes, (uint32_t)count);
    for (int i = 0; i < count; i++)
        ranks[i] = (int)draw_rank_of(&draw, (uint32_t)i);
}

struct change change_of(const struct fact *fact, uint32_t sale, int64_t time_ms)
{
    struct change change = {.type = fact->type, .sale = sale, .time_ms = time_ms};
    if (fact_has_order(fact->type))
        change.order = ticket_of(&fact->order);
    else if (fact->type == FACT_OPENED)
        slice_copy(fact->url_secret, change.secret.bytes);
    else if (fact->type == FACT_RESUMED)
        change.figure = fact->paused_ms;
    else if (fact->type == FACT_REVOKED)
        change.figure = fact->revoked;
    else if (fact->type == FACT_HOLDS_EXTENDED)
        change.figure = fact->until_ms;
    else if (fact->type == FACT_CLOCK_CORRECTED)
        change.figure = fact->was_ms;
    else if (fact->type == FACT_CLOSED)
        change.figure = fact->payout.won;
    else if (fact_is_of_room(fact->type))
        add_room_fields(&change, fact);
    change.by_operator = fact->type == FACT_CLOSED && fact->by_operator;
    return change;
}

void counts_of(const struct stock *stock, struct stock_count counts[ITEMS])
{
    memset(counts, 0, ITEMS * sizeof *counts);
    for (size_t i = 0; i < stock->definition->item_count; i++) {
        struct counts real = stock_item_counts(stock, i);
        counts[number_in(stock->definition->items[i].id)] =
            (struct stock_count){real.stock, real.available, real.held, real.paid};
    }
}

unsigned invitations_of(const struct definition *definition, unsigned invitations)
{
    unsigned bits = 0;
    for (size_t i = 0; i < definition->presale_count; i++)
        bits |= (invitations >> number_in(definition->presales[i].id) & 1) << i;
    return bits;
}
