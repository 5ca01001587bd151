#include "perform.h"

#include "control/bans.h"
#include "control/erasures.h"
#include "control/names.h"
#include "control/sinks.h"
#include "sale/holds.h"
#include "sale/purchase.h"
#include "sale/room/queue.h"
#include "sale/room/sighting.h"
#include "sale/schedule.h"
#include "sale/settle.h"
#include "translate.h"
#include "world.h"

struct job {
    const struct request *request;
    struct answer *answer;
    struct turn *turn;
    const struct rule_context *context;
    struct sale *sale;
    struct slice buyer;
};

static enum verdict define(const struct job *job)
{
    const struct definition *definition = definition_of(&job->request->terms);
    enum verdict verdict = sale_define(job->sale, definition, job->context, &(struct slice){0});
    definition_release(definition);
    return verdict;
}

static enum verdict purchase(const struct job *job)
{
    const struct request *request = job->request;
    struct text key, address, items[ITEMS];
    struct purchase purchase = {
        .buyer = job->buyer,
        .key = text_of(&key, 'k', request->text),
        .url_secret = {request->secret.bytes, request->has_secret ? URL_SECRET_BYTES : 0},
        .address = optional_text_of(&address, 'a', request->address),
        .presales = invitations_of(sale_definition(job->sale), request->invitations),
        .presales_by_code = invitations_of(sale_definition(job->sale), request->codes),
        .is_barred = request->is_barred,
        .is_shunned = turn_has_ban(job->turn, job->buyer),
    };
    for (int i = 0; i < ITEMS; i++)
        if (request->quantities[i] > 0)
            purchase.basket.wishes[purchase.basket.count++] =
                (struct wish){text_of(&items[i], 'i', i), request->quantities[i]};

    struct order order;
    struct shortfall shortfall;
    enum verdict verdict = purchase_place(job->sale, &purchase, job->context, &order, &shortfall);
    job->answer->available = shortfall.available;
    job->answer->may_return = shortfall.may_return;
    job->answer->retry_ms = shortfall.retry_ms;
    job->answer->has_order = verdict == VERDICT_DONE || verdict == VERDICT_REPEAT;
    if (job->answer->has_order)
        job->answer->order = ticket_of(&order);
    return verdict;
}

static enum verdict change_order(const struct job *job, struct order *order, struct text *room)
{
    const struct request *request = job->request;
    struct payment payment = {text_of(room, 'p', request->text), request->amount};
    struct order_edit edit = {.sets_address = true, .version = (uint32_t)request->version};
    switch (request->operation) {
    case PAY:
        return order_pay(job->sale, order, &payment, request->is_barred, job->context);
    case REFUND:
        return order_refund(job->sale, order, request->restocks, job->context);
    case EXTEND:
        return order_extend(job->sale, order, request->until_ms, job->context);
    case CANCEL:
        return (request->is_for_good ? order_revoke : order_cancel)(job->sale, order, job->context);
    case EDIT:
        edit.address = optional_text_of(room, 'a', request->text);
        return order_edit(job->sale, order, &edit, job->context);
    default:
        return VERDICT_REPEAT;
    }
}

static enum verdict act_on_order(const struct job *job)
{
    struct order order;
    struct text room;
    if (!sale_find_order(job->sale, job->request->order, &order))
        return VERDICT_NOT_FOUND;
    enum verdict verdict = change_order(job, &order, &room);
    job->answer->has_order = true;
    job->answer->order = ticket_of(&order);
    return verdict;
}

static enum verdict erase(const struct job *job)
{
    enum verdict verdict = VERDICT_REPEAT;
    struct sale *sale = job->sale;
    for (uint32_t n = book_latest(&sale->book, job->buyer); n != NO_ORDER;
         n = book_at(&sale->book, n)->earlier) {
        struct order order;
        sale_read_order(sale, n, &order);
        if (order_erase(sale, &order, job->context) != VERDICT_DONE)
            continue;
        erasures_note(turn_control(job->turn), (struct erasure){sale->number, n, order.version},
                      job->context->undo);
        verdict = VERDICT_DONE;
    }
    return verdict;
}

static enum verdict join(const struct job *job)
{
    const struct definition *definition = sale_definition(job->sale);
    const struct desire *desire = &job->request->desire;
    struct text texts[ITEMS];
    struct slice items[ITEMS];
    struct joining joining = {
        .buyer = job->buyer,
        .items = items,
        .keeps_items = job->request->keeps_items,
        .presales = invitations_of(definition, (unsigned)desire->presales),
        .is_barred = job->request->is_barred,
    };
    for (int i = 0; i < desire->count; i++) {
        items[joining.item_count] = text_of(&texts[i], 'i', desire->items[i]);
        joining.item_count += definition_find_item(definition, items[joining.item_count]) >= 0;
    }
    return queue_join(job->sale, &joining, job->context);
}

static enum verdict poll(const struct job *job)
{
    struct sighting sighting;
    uint32_t place = queue_hear(job->sale, job->buyer, job->context);
    if (!sighting_take(job->sale, place, job->context, &sighting))
        return VERDICT_NOT_FOUND;
    job->answer->place = sighting.status;
    job->answer->position = sighting.position;
    job->answer->is_read_only = job->context->is_read_only;
    job->answer->is_heard = sighting.status <= PLACE_ADMITTED && !job->sale->state.closed;
    return VERDICT_REPEAT;
}

static enum verdict act_on_sale(const struct job *job)
{
    switch (job->request->operation) {
    case DEFINE:
        return define(job);
    case PAUSE:
        return sale_pause(job->sale, job->context);
    case RESUME:
        return sale_resume(job->sale, job->context);
    case CLOSE:
        return sale_close(job->sale, job->context);
    case EXTEND_ALL:
        return holds_extend(job->sale, job->request->until_ms, job->context);
    case DELETE:
        return turn_delete_sale(job->turn, job->sale);
    case ERASE:
        return erase(job);
    case COUNT_STOCK:
        counts_of(&job->sale->state.stock, job->answer->counts);
        return VERDICT_REPEAT;
    case PURCHASE:
        return purchase(job);
    case JOIN:
        return join(job);
    case LEAVE:
        return queue_leave(job->sale, job->buyer, job->context);
    case POLL:
        return poll(job);
    default:
        return act_on_order(job);
    }
}

/* A sink's cursor is what keeps a deleted sale in the journal until the shop has read it. */
static enum verdict save_cursor(const struct job *job)
{
    struct control *control = turn_control(job->turn);
    struct cursor cursor = job->request->cursor;
    struct sink_progress progress = {
        .position = {cursor.entry, cursor.checksum, cursor.events, cursor.next_checksum}};
    if (job->request->rollbacks != world.rollbacks ||
        cursor.entry + (cursor.events > 0) > job->turn->last_entry ||
        sink_position_is_before(progress.position,
                                sink_progress_get(control, SLICE("shop")).position))
        return VERDICT_STALE_VERSION;
    sink_progress_put(control, SLICE("shop"), &progress, job->context->undo);
    return VERDICT_DONE;
}

static enum verdict act_on_control(const struct job *job)
{
    struct control *control = turn_control(job->turn);
    const struct rule_context *context = job->context;
    struct ban ban = {job->buyer, job->request->until_ms, .since_ms = context->now_ms};
    if (job->request->operation == SAVE_CURSOR)
        return save_cursor(job);
    bool is_done = job->request->operation == BAN
                       ? bans_set(control, &ban, context->undo)
                       : bans_lift(control, job->buyer, context->now_ms, context->undo);
    return is_done ? VERDICT_DONE : VERDICT_NOT_FOUND;
}

static struct sale *find_sale(const struct request *request, struct turn *turn)
{
    if (operation_is_on_order(request->operation))
        return turn_sale_numbered(turn, request->order.sale);
    struct text room;
    struct slice name = text_of(&room, 's', request->name);
    struct sale *sale = turn_sale_named(turn, name);
    return sale == NULL && request->operation == DEFINE ? turn_new_sale(turn, name) : sale;
}

static bool might_overflow(const struct sale *sale, enum operation operation)
{
    return (operation == PURCHASE && book_count(&sale->book) == ORDERS_MAX) ||
           (operation == PAY && map_count(&sale->refused_payments) == REFUSALS_MAX) ||
           (operation == JOIN && sale->room != NULL && sale->room->places.count == PLACES_MAX);
}

/* As a list of sales or a page does, which leaves a finished sale out of memory. */
static void count_from_summary(struct decision *decision, struct turn *turn, uint32_t number,
                               struct slice name)
{
    bool is_absent = false;
    if (decision->now_ms % 2 == 0 && turn_post_state(turn, name) == STATE_MISSING)
        return;
    struct sale_row row = turn_walk_to_row(turn, number, true, &is_absent);
    if (row.state == NULL)
        return;
    decision->sale = number;
    decision->answer.verdict = VERDICT_REPEAT;
    counts_of(&row.state->stock, decision->answer.counts);
}

bool perform(struct decision *decision, struct turn *turn)
{
    const struct request *request = &decision->request;
    struct text buyer;
    struct job job = {request, &decision->answer, turn, &turn->context,
                      .buyer = text_of(&buyer, 'b', request->buyer)};
    struct text room;
    struct slice name = text_of(&room, 's', request->name);
    uint32_t number = names_find(turn_control(turn), name);
    size_t control_bytes = turn_control(turn)->unwritten.size;
    decision->now_ms = turn->context.now_ms;
    decision->answer.verdict = VERDICT_NOT_FOUND;

    if (request->operation == BAN || request->operation == LIFT_BAN ||
        request->operation == SAVE_CURSOR) {
        decision->answer.verdict = act_on_control(&job);
    } else if (request->operation == COUNT_STOCK && !turn_may_be_live(turn, number)) {
        count_from_summary(decision, turn, number, name);
    } else if ((job.sale = find_sale(request, turn)) != NULL) {
        if (might_overflow(job.sale, request->operation))
            return false;
        decision->sale = job.sale->number;
        decision->from_byte = job.sale->unwritten.size;
        decision->answer.verdict = act_on_sale(&job);
        decision->bytes = job.sale->unwritten.size - decision->from_byte;
    }
    decision->has_written =
        decision->bytes > 0 || turn_control(turn)->unwritten.size > control_bytes;
    return true;
}
