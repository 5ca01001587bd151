#include "cli/plan/checkout.h"

#include <math.h>
#include <sys/param.h>

enum { SHOP_PER_SECOND = 20, PAYING_SECONDS = 60 };

static bool is_free(const struct definition *sale)
{
    bool has_price = false;
    for (size_t i = 0; i < sale->item_count; i++)
        has_price |= sale->items[i].price > 0;
    return definition_is_packet(sale) || !has_price;
}

/* Each change is enough by itself. */
static void advise(const struct definition *sale, double winners, double pace, double shop,
                   double needed_seconds, json_t *verdict)
{
    if (needed_seconds <= HOLD_SECONDS_MAX)
        worksheet_say(verdict, "To mend it, set hold_seconds: %.0f or more.", ceil(needed_seconds));
    double slack_seconds = (double)sale->hold_seconds - PAYING_SECONDS;
    if (slack_seconds < 0)
        return;
    if (shop >= 1)
        worksheet_say(verdict, "To mend it, %s admit_per_second: %.0f or less.",
                      sale->queue.method == QUEUE_NONE ? "add a queue with" : "set the queue's",
                      floor(shop));
    worksheet_say(verdict, "To mend it, have the shop take %s checkouts a second.",
                  SHOW(ceil(winners / (slack_seconds + winners / pace))));
}

bool checkout_work_out(const struct scenario *scenario, double winners, double pace,
                       struct worksheet *sheet)
{
    const struct definition *sale = scenario->sale;
    if (is_free(sale)) {
        worksheet_say(sheet->verdict, "Nothing is to be paid, so no hold can expire.");
        return true;
    }
    double shop = scenario->shop_per_second > 0 ? scenario->shop_per_second : SHOP_PER_SECOND;
    if (scenario->shop_per_second == 0)
        worksheet_say(sheet->notes,
                      "The shop takes %d checkouts a second. Measure it, and give "
                      "--shop-per-second.",
                      SHOP_PER_SECOND);

    sheet->section = "The shop";
    double won = worksheet_add(
        sheet, (struct step){"winning_seconds", "All have won in", UNIT_SECONDS, winners / pace},
        "%s winners ÷ %s a second", SHOW(winners), SHOW(pace));
    double taken = worksheet_add(
        sheet, (struct step){"shop_seconds", "It takes them in", UNIT_SECONDS, winners / shop},
        "%s winners ÷ %s a second", SHOW(winners), SHOW(shop));
    double wait = MAX(taken - won, 0);
    double needed = worksheet_add(sheet,
                                  (struct step){"hold_needed_seconds", "The last one's hold",
                                                UNIT_SECONDS, wait + PAYING_SECONDS},
                                  "%s s behind the others + an assumed %d s to pay", SHOW(wait),
                                  PAYING_SECONDS);

    bool keeps_up = needed <= (double)sale->hold_seconds;
    worksheet_say(
        sheet->verdict,
        "The shop %s take the winners in time: the last needs %s s, and a hold lasts %s s.",
        keeps_up ? "can" : "CANNOT", SHOW(needed), SHOW((double)sale->hold_seconds));
    if (!keeps_up)
        advise(sale, winners, pace, shop, needed, sheet->verdict);
    return keeps_up;
}
