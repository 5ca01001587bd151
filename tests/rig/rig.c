#include "rig/rig.h"

#include "base/log.h"
#include "sale/holds.h"
#include "sale/schedule.h"
#include "sale/settle.h"

#include <inttypes.h>

struct memory_store store;
struct node node;

void node_settle(struct node *which)
{
    do {
        if (which->waiting[LANE_SHOP].count + which->waiting[LANE_BUYERS].count > 0)
            sequencer_queue(which->sequencer);
        sequencer_take_turn(which->sequencer, which->waiting, &(struct command_list){0});
    } while (which->waiting[LANE_SHOP].count + which->waiting[LANE_BUYERS].count > 0 ||
             sequencer_idle_ms(which->sequencer) == 0);
}

void node_start(struct node *which, bool shared)
{
    static uint8_t seed[RNG_SEED_BYTES];
    seed[0]++;
    *which = (struct node){.journal = memory_store_open(&store, shared), .board = board_new()};
    which->sequencer = sequencer_new(which->journal, which->board, seed);
    node_settle(which);
}

void node_stop(struct node *which)
{
    sequencer_free(which->sequencer);
    board_free(which->board);
    journal_close(which->journal);
}

int rig_set_up(void **state)
{
    (void)state;
    log_set_level(LOG_LEVEL_ERROR + 1);
    store.now_ms = NOON_MS;
    node_start(&node, false);
    return 0;
}

int rig_tear_down(void **state)
{
    (void)state;
    node_stop(&node);
    memory_store_free(&store);
    return 0;
}

void wait_ms(int64_t duration_ms)
{
    for (int64_t step_ms; duration_ms > 0; duration_ms -= step_ms) {
        step_ms = duration_ms < 1000 ? duration_ms : 1000;
        store.now_ms += step_ms;
        node_settle(&node);
    }
}

void node_restart(struct node *which, int64_t down_ms)
{
    bool shared = journal_is_shared(which->journal);
    node_stop(which);
    store.now_ms += down_ms;
    node_start(which, shared);
}

void assert_next_expiry_in(int64_t duration_ms)
{
    int64_t held = posted_counts().held;
    wait_ms(duration_ms - 1);
    assert_int_equal(posted_counts().held, held);
    wait_ms(1);
    assert_true(posted_counts().held < held);
}

static int64_t or_else(int64_t given, int64_t usual)
{
    return given != 0 ? given : usual;
}

static enum verdict define(struct act *act, struct sale *sale, const struct rule_context *context)
{
    struct definition terms = act->terms;
    terms.opens_ms = or_else(terms.opens_ms, NOON_MS);
    terms.closes_ms = or_else(terms.closes_ms, TIME_NEVER);
    terms.capacity = or_else(terms.capacity, CAPACITY_UNLIMITED);
    terms.limit_per_buyer = or_else(terms.limit_per_buyer, 1);
    terms.hold_seconds = or_else(terms.hold_seconds, 600);
    terms.grace_seconds = or_else(terms.grace_seconds, 15);
    terms.queue.admission_seconds = or_else(terms.queue.admission_seconds, 120);
    terms.queue.admit_per_second = or_else(terms.queue.admit_per_second, 1000);
    terms.queue.away_seconds = or_else(terms.queue.away_seconds, 30);
    terms.presales = &act->presale;
    terms.presale_count = act->presale.id.size > 0;
    if (terms.items == NULL) {
        terms.items = act->items;
        terms.item_count = act->items[1].id.size > 0 ? 2 : 1;
    }

    struct buffer packed = {0};
    definition_pack(&packed, &terms);
    const struct definition *definition = definition_unpack(buffer_slice(&packed));
    enum verdict verdict = sale_define(sale, definition, context, &act->shortfall.item);
    definition_release(definition);
    buffer_free(&packed);
    return verdict;
}

static enum verdict purchase(struct act *act, struct sale *sale, const struct rule_context *context)
{
    const struct definition *definition = sale_definition(sale);
    struct purchase purchase = {.buyer = slice_of(act->buyer),
                                .key = slice_of(act->text ? act->text : "key")};
    for (size_t i = 0; i < definition->item_count; i++)
        if (act->quantities[i] > 0)
            purchase.basket.wishes[purchase.basket.count++] =
                (struct wish){definition->items[i].id, act->quantities[i]};
    if (purchase.basket.count == 0)
        purchase.basket = (struct basket){1, {{definition->items[0].id, 1}}};
    purchase.presales = act->is_invited;
    return purchase_place(sale, &purchase, context, &act->order, &act->shortfall);
}

static enum verdict join_room(const struct act *act, struct sale *sale,
                              const struct rule_context *context)
{
    struct slice items[] = {slice_of(act->wants ? act->wants : ""),
                            slice_of(act->or_else ? act->or_else : "")};
    struct joining joining = {slice_of(act->buyer), items,
                              (act->wants != NULL) + (act->or_else != NULL),
                              .keeps_items = act->wants == NULL, .presales = act->is_invited};
    return queue_join(sale, &joining, context);
}

static enum verdict poll(struct act *act, struct sale *sale, const struct rule_context *context)
{
    uint32_t place = queue_hear(sale, slice_of(act->buyer), context);
    return sighting_take(sale, place, context, &act->sighting) ? VERDICT_DONE : VERDICT_COUNT;
}

static enum verdict change_order(struct act *act, struct sale *sale,
                                 const struct rule_context *context)
{
    struct order *order = &act->order;
    struct slice text = slice_of(act->text ? act->text : "payment");
    if (act->number >= book_count(&sale->book))
        return VERDICT_COUNT;
    sale_read_order(sale, act->number, order);
    switch (act->operation) {
    case PAY:
        return order_pay(sale, order,
                         &(struct payment){text, or_else(act->amount, AMOUNT_UNSTATED)}, false,
                         context);
    case CANCEL:
        return order_cancel(sale, order, context);
    case REFUND:
        return order_refund(sale, order, act->amount == 0, context);
    case EXTEND:
        return order_extend(sale, order, act->amount, context);
    case MOVE_HOUSE:
        return order_edit(sale, order, &(struct order_edit){.sets_address = true, .address = text},
                          context);
    default:
        return VERDICT_DONE;
    }
}

static enum verdict perform(struct act *act, struct turn *turn)
{
    struct slice name = slice_of(act->sale ? act->sale : "gig");
    struct sale *sale = turn_sale_named(turn, name);
    if (sale == NULL && (act->operation != DEFINE || turn->miss != MISS_NONE))
        return VERDICT_COUNT;
    switch (act->operation) {
    case DEFINE:
        return define(act, sale ? sale : turn_new_sale(turn, name), &turn->context);
    case PAUSE:
        return sale_pause(sale, &turn->context);
    case RESUME:
        return sale_resume(sale, &turn->context);
    case CLOSE:
        return sale_close(sale, &turn->context);
    case EXTEND_ALL:
        return holds_extend(sale, act->amount, &turn->context);
    case DELETE:
        return turn_delete_sale(turn, sale);
    case JOIN:
        return join_room(act, sale, &turn->context);
    case LEAVE:
        return queue_leave(sale, slice_of(act->buyer), &turn->context);
    case POLL:
        return poll(act, sale, &turn->context);
    case PURCHASE:
        return purchase(act, sale, &turn->context);
    default:
        return change_order(act, sale, &turn->context);
    }
}

static void decide(struct command *command, struct turn *turn)
{
    struct act *act = (struct act *)command;
    act->verdict = perform(act, turn);
}

void node_post(struct node *which, struct act *act)
{
    act->command = (struct command){.decide = decide, .only_reads = act->operation == LOOK};
    command_list_add(&which->waiting[act->operation == PURCHASE ? LANE_BUYERS : LANE_SHOP],
                     &act->command);
}

struct act act_out(struct act act)
{
    node_post(&node, &act);
    node_settle(&node);
    return act;
}

struct counts posted_counts(void)
{
    const struct sale_state *state = board_read(node.board, SLICE("gig"));
    struct counts counts = stock_counts(&state->stock);
    board_release(state);
    return counts;
}

enum phase posted_phase(void)
{
    const struct sale_state *state = board_read(node.board, SLICE("gig"));
    enum phase phase = sale_state_phase(state, store.now_ms);
    board_release(state);
    return phase;
}

static void describe_state(struct buffer *out, const struct sale_state *state)
{
    buffer_add(out, state->stock.definition->packed);
    buffer_add_format(out, "%d %d %d %d %" PRId64, state->opened, state->paused, state->closed,
                      state->closed_by_operator, state->hold_clock_lag_ms);
    pack_number(out,
                state->stock.definition->presale_count > 0 ? (uint64_t)state->stock.presold[0] : 0);
    for (size_t i = 0; i < state->stock.definition->item_count; i++) {
        pack_number(out, (uint64_t)state->stock.items[i].held);
        pack_number(out, (uint64_t)state->stock.items[i].paid);
    }
}

static void describe_room(struct buffer *out, const struct room *room)
{
    for (uint32_t n = 0; room != NULL && n < room->places.count; n++) {
        const struct place *place = room_place(room, n);
        buffer_add_format(out, "%u %u %u %u %u %u %u", place->status, place->listeners,
                          room_rank(room, n), room_latest(room, place_buyer(place)), room->waiting,
                          room->admitted, room->admissions.count);
        buffer_add(out, place->want->packed);
    }
    for (uint32_t i = 0; room != NULL && i < room->hints.oldest; i++)
        assert_false(room_admission_stands(room, i));
}

struct description {
    struct command command;
    struct board *board;
    struct buffer text;
};

static void describe(struct command *command, struct turn *turn)
{
    struct description *description = (struct description *)command;
    struct buffer *out = &description->text;
    out->size = 0;
    for (uint32_t number = 1; number <= turn_last_sale_number(turn); number++) {
        const struct sale *sale = turn_sale_numbered(turn, number);
        if (turn->miss != MISS_NONE)
            return;
        if (sale == NULL)
            continue;
        assert_ptr_equal(sale, turn_sale_named(turn, sale->name));
        const struct sale_state *posted = board_read(description->board, sale->name);
        describe_state(out, posted);
        board_release(posted);
        describe_state(out, &sale->state);
        buffer_add_format(out, "%u %u", sale->refunds_due, map_count(&sale->refused_payments));
        describe_room(out, sale->room);
        for (uint32_t n = 0; n < book_count(&sale->book); n++) {
            struct order order;
            sale_read_order(sale, n, &order);
            order_pack(out, &order);
            pack_number(out, book_latest(&sale->book, order.buyer));
            pack_number(out, book_latest_paid_by(&sale->book, order.payment_id));
            pack_number(out, book_at(&sale->book, n)->edits);
            pack_number(out, (uint32_t)book_at(&sale->book, n)->held_ms);
        }
    }
}

static struct buffer node_describe(struct node *which)
{
    struct description description = {.command.decide = describe, .board = which->board};
    command_list_add(&which->waiting[LANE_SHOP], &description.command);
    node_settle(which);
    assert_int_equal(description.command.outcome, COMMAND_DECIDED);
    return description.text;
}

void assert_nodes_agree(struct node *one, struct node *other)
{
    struct buffer a = node_describe(one);
    struct buffer b = node_describe(other);
    assert_true(slice_equal(buffer_slice(&a), buffer_slice(&b)));
    buffer_free(&a);
    buffer_free(&b);
}
