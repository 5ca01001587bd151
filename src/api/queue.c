/* queue.c - a buyer joins and leaves the waiting room, and looks at what they have. */
#include "sale/queue.h"

#include "api/answers.h"
#include "api/credentials.h"
#include "api/handlers.h"
#include "api/lookup.h"
#include "wire/me_json.h"

static void foresee_place(struct command *command, struct turn *turn)
{
    const struct errand *errand = (const struct errand *)command;
    const struct sale *sale = turn_sale_named(turn, errand->subject);
    if (sale == NULL)
        return;
    book_foresee(&sale->book, errand->buyer);
    if (sale->room != NULL)
        index_foresee(&sale->room->latest_by_buyer, index_hash(errand->buyer));
}

static struct errand *errand_about_place(const struct http_request *request)
{
    struct errand *errand = errand_new(request);
    errand->command.foresee = foresee_place;
    return errand;
}

static void decide_join(struct errand *errand, struct turn *turn)
{
    struct sale *sale = find_sale(errand, turn);
    if (sale == NULL)
        return;
    /* A bar gives no new place, and leaves alone one that the buyer has. */
    enum bar bar = credentials_judge(errand, sale, turn, true).bar;
    enum verdict verdict = queue_join(sale, errand->buyer, bar != BAR_NONE, &turn->moment);
    if (bar != BAR_NONE && verdict != VERDICT_REPEAT && verdict != VERDICT_NO_QUEUE) {
        answer_barred(errand, sale, bar);
        return;
    }
    if (verdict_is_refusal(verdict)) {
        struct shortfall shortfall = {.may_return = sale->standing.stock.all.held > 0};
        answer_refused_buyer(errand, verdict, &shortfall, sale, turn);
        return;
    }
    errand->status = verdict == VERDICT_DONE ? 201 : 200;
    place_write_json(&errand->reply, sale, errand->buyer, &turn->moment);
}

void join_queue(const struct http_request *request)
{
    struct errand *errand = errand_about_place(request);
    credentials_attach_if_asked(errand, request);
    errand_change(errand, decide_join, NULL);
}

static void decide_leave(struct errand *errand, struct turn *turn)
{
    struct sale *sale = find_sale(errand, turn);
    if (sale == NULL)
        return;
    enum verdict verdict = queue_leave(sale, errand->buyer, &turn->moment);
    if (verdict_is_refusal(verdict))
        answer_refused_buyer(errand, verdict, &(struct shortfall){0}, sale, turn);
    else
        errand->status = 204;
}

void leave_queue(const struct http_request *request)
{
    errand_change(errand_new(request), decide_leave, NULL);
}

static void decide_me(struct errand *errand, struct turn *turn)
{
    struct sale *sale = find_sale(errand, turn);
    if (sale != NULL)
        me_write_json(&errand->reply, sale, errand->buyer, &turn->moment);
}

void show_me(const struct http_request *request)
{
    errand_read(errand_about_place(request), decide_me, NULL);
}
