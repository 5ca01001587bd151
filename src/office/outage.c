#include "office/outage.h"

#include "sale/holds.h"

#include <sys/param.h>

enum {
    SALES_A_TURN = 2048,
    SILENCE_MS_MIN = 1000,

    /* A silence extends a hold once it has lasted half of the time that the hold had left. */
    SILENCE_SHARE = 3,
};

#define HEARTBEAT SLICE("heartbeat")
#define UNFINISHED SLICE("outage")

void outage_note_entry(struct outage *outage, const struct journal_entry *entry,
                       const struct rule_context *context)
{
    /* An empty control entry is no sign of service: it may land while the store is failing. */
    if (entry->stream == JOURNAL_CONTROL_STREAM && entry->body.size == 0)
        return;
    outage->entry_ms = entry->time_ms;
    /* The turns since the outage knew nothing of the holds in this one. */
    if (entry->time_ms < context->in_service_since_ms)
        outage->turn_ms = 0;
}

/* When an outage began, if one turn was not enough for it. Otherwise 0. */
static int64_t unfinished_ms(const struct catalog *catalog)
{
    uint64_t began_ms = control_get_number(&catalog->control, TABLE_COUNTERS, UNFINISHED);
    return (int64_t)MIN(began_ms, TIME_MAX_MS);
}

static void set_unfinished(struct catalog *catalog, int64_t began_ms,
                           const struct rule_context *context)
{
    if (began_ms != unfinished_ms(catalog))
        control_put_number(&catalog->control, TABLE_COUNTERS, UNFINISHED, (uint64_t)began_ms,
                           context->undo);
}

static int64_t served_ms(const struct outage *outage)
{
    return MAX(outage->entry_ms, outage->turn_ms);
}

bool outage_is_pending(const struct outage *outage, const struct catalog *catalog,
                       const struct rule_context *context)
{
    return served_ms(outage) < context->in_service_since_ms || unfinished_ms(catalog) > 0;
}

bool outage_extend_holds(const struct outage *outage, struct turn *turn)
{
    struct catalog *catalog = turn->catalog;
    const struct rule_context *context = &turn->context;
    if (!outage_is_pending(outage, catalog, context))
        return true;
    int64_t began_ms = unfinished_ms(catalog);
    if (began_ms == 0)
        began_ms = MAX(1, served_ms(outage));

    size_t extended = 0;
    struct resident_sale *resident = catalog->first_resident;
    for (; resident != NULL && extended < SALES_A_TURN; resident = resident->next) {
        const struct sale *sale = resident_whole_sale(resident);
        int64_t until_ms = sale != NULL ? holds_owed_for_outage_ms(sale, began_ms, context) : 0;
        if (until_ms == 0)
            continue;
        holds_extend(turn_sale_in_memory(turn, resident->number), until_ms, context);
        extended++;
    }
    /* A sale that is being read back may have been reopened, and have holds. */
    set_unfinished(catalog, resident != NULL || catalog->fetching != NULL ? began_ms : 0, context);
    return resident == NULL;
}

void outage_record_unknown(struct catalog *catalog, const struct rule_context *context)
{
    set_unfinished(catalog, 1, context);
}

static int64_t first_expiry_ms(const struct turn *turn)
{
    int64_t first_ms = TIME_NEVER;
    for (struct resident_sale *resident = turn->catalog->first_resident; resident != NULL;
         resident = resident->next) {
        const struct sale *sale = resident_whole_sale(resident);
        if (sale != NULL && sale->state.stock.all.held > 0)
            first_ms = MIN(first_ms, holds_next_expiry_ms(sale, &turn->context));
    }
    return first_ms;
}

/* So a hold of ten minutes costs some fifteen heartbeats, and a busy or empty journal none. */
void outage_record_heartbeat(struct outage *outage, struct turn *turn)
{
    int64_t now_ms = turn->context.now_ms;
    if (now_ms - outage->entry_ms < SILENCE_MS_MIN)
        return;
    if (outage->next_entry != turn->last_entry + 1) {
        outage->next_entry = turn->last_entry + 1;
        outage->heartbeat_ms =
            outage->entry_ms + (first_expiry_ms(turn) - outage->entry_ms) / SILENCE_SHARE;
    }
    if (now_ms >= outage->heartbeat_ms)
        control_put_number(turn_control(turn), TABLE_COUNTERS, HEARTBEAT, (uint64_t)now_ms,
                           turn->context.undo);
}
