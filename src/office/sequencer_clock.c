/* sequencer_clock.c - what time a turn has, and when a clock that has jumped is believed. */
#include "base/log.h"
#include "office/sequencer_state.h"
#include "office/turn.h"
#include "sale/holds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    CLOCK_LAG_MS_MAX = 5000,
    OUTAGE_MS = 2000, /* Turns this far apart mean that the process or its store was frozen. */
    REPORT_MS = 1000, /* One late reply from a store looks like a jump, until the next. */
};

#define CORRECTIONS SLICE("corrections")
#define JUMP SLICE("jump")

static uint64_t count_corrections(const struct sequencer *sequencer)
{
    return control_get_number(&sequencer->catalog.control, TABLE_COUNTERS, CORRECTIONS);
}

static int64_t recorded_jump_ms(const struct sequencer *sequencer)
{
    uint64_t jump_ms = control_get_number(&sequencer->catalog.control, TABLE_COUNTERS, JUMP);
    return (int64_t)MIN(jump_ms, TIME_MAX_MS);
}

static void record_jump(struct sequencer *sequencer, int64_t jump_ms)
{
    control_put_number(&sequencer->catalog.control, TABLE_COUNTERS, JUMP, (uint64_t)jump_ms,
                       &sequencer->undo);
}

/* A node that starts has only the journal to tell it that the clock is ahead. If taking the jump
 * off would put it before the last entry, the clock has been put right since. */
static void start_clock(struct sequencer *sequencer, struct clock_reading reading)
{
    struct clock_reading before_jump = reading;
    before_jump.wall_ms -= recorded_jump_ms(sequencer);
    bool is_ahead = before_jump.wall_ms >= sequencer->catalog.latest_ms - CLOCK_JUMP_MS;
    clock_guard_reset(&sequencer->clock, is_ahead ? before_jump : reading);
    clock_guard_check(&sequencer->clock, reading);
    if (sequencer->trusts_clock)
        clock_guard_stop_waiting(&sequencer->clock);
}

/* The steady clock stops being a witness once any node has recorded a correction, or if the journal
 * shows that it has missed some time. */
static void check_for_jump(struct sequencer *sequencer)
{
    struct clock_reading reading;
    reading.wall_ms = journal_now_ms(sequencer->journal);
    reading.steady_ms = journal_steady_ms(sequencer->journal);
    bool is_whole = sequencer->service != SERVICE_REPLAYING;
    uint64_t corrections = is_whole ? count_corrections(sequencer) : sequencer->corrections;
    clock_guard_check(&sequencer->clock, reading);
    int64_t lag_ms = sequencer->catalog.latest_ms - clock_guard_now_ms(&sequencer->clock);
    if (!sequencer->has_sold)
        start_clock(sequencer, reading);
    else if (corrections != sequencer->corrections || lag_ms > CLOCK_LAG_MS_MAX)
        clock_guard_reset(&sequencer->clock, reading);
    sequencer->corrections = corrections;
}

static void report_jump(struct sequencer *sequencer)
{
    const struct clock_guard *clock = &sequencer->clock;
    bool has_jumped = clock->jump_ms != 0 && clock->last.steady_ms - clock->jumped_ms >= REPORT_MS;
    if (has_jumped && !sequencer->has_reported_jump)
        log_warning("%s clock has jumped %" PRId64 " s %s. Sales go on by the time as it was, "
                    "unless the clock stays so for %d minutes",
                    journal_is_shared(sequencer->journal) ? "the store's" : "this machine's",
                    (int64_t)llabs(clock->jump_ms) / 1000, clock->jump_ms > 0 ? "ahead" : "back",
                    CLOCK_SETTLE_MS / 60000);
    if (!has_jumped && sequencer->has_reported_jump)
        log_info("sales go by the clock again");
    sequencer->has_reported_jump = has_jumped;
}

/* Whatever was put off until some time by the old clock would wait too long. */
static void go_back(struct sequencer *sequencer)
{
    catalog_touch_all(&sequencer->catalog);
    sequencer->eraser.rest_until_ms = 0;
    retention_reset(&sequencer->retention);
    sequencer->rival_seen_ms = 0;
    sequencer->outage.turn_ms = 0;
}

static void note_jump_ahead(struct sequencer *sequencer)
{
    const struct clock_guard *clock = &sequencer->clock;
    struct rule_context *context = &sequencer->context;
    int64_t ahead_ms = MAX(0, clock->jump_ms);
    if (ahead_ms < context->clock_ahead_ms - CLOCK_JUMP_MS)
        catalog_touch_all(&sequencer->catalog); /* Holds that were waiting for it may be due. */
    context->clock_ahead_ms = ahead_ms;
    context->clock_jumped_ms = ahead_ms > 0 ? clock->jumped_ms + clock->offset_ms : 0;
}

/* An entry's time never goes back, so time stands still while the clock is behind the last one. */
void sequencer_read_clock(struct sequencer *sequencer)
{
    struct clock_guard before = sequencer->clock;
    check_for_jump(sequencer);
    report_jump(sequencer);
    note_jump_ahead(sequencer);
    int64_t clock_ms = clock_guard_now_ms(&sequencer->clock);
    int64_t now_ms = MAX(clock_ms, sequencer->catalog.latest_ms);
    int64_t gap_ms = MAX(clock_ms - clock_guard_now_ms(&before),
                         sequencer->clock.last.steady_ms - before.last.steady_ms);
    if (sequencer->service != SERVICE_SELLING || gap_ms > OUTAGE_MS ||
        now_ms < sequencer->context.in_service_since_ms)
        sequencer->context.in_service_since_ms = now_ms;
    if (now_ms < sequencer->context.now_ms - OUTAGE_MS)
        go_back(sequencer);
    sequencer->context.now_ms = now_ms;
    sequencer->clock_lag_ms = now_ms - clock_ms;
}

int64_t sequencer_clock_offset_ms(const struct sequencer *sequencer)
{
    return sequencer->has_sold
               ? clock_guard_now_ms(&sequencer->clock) - sequencer->clock.last.steady_ms
               : 0;
}

static bool is_behind_journal(const struct sequencer *sequencer)
{
    return sequencer->clock_lag_ms > CLOCK_LAG_MS_MAX;
}

/* With time standing still, holds would not expire and sales would open at the wrong moment. */
bool sequencer_check_clock(struct sequencer *sequencer)
{
    return !is_behind_journal(sequencer) || sequencer->trusts_clock ||
           error_set(&sequencer->trouble,
                     "the clock is %" PRId64 " s behind the journal's last entry. Set it right; "
                     "or, if it was wrong before and is right now, start once with --trust-clock",
                     sequencer->clock_lag_ms / 1000);
}

/* Only when its own view changes, or two nodes that disagree would take turns to write it. */
void sequencer_record_jump(struct sequencer *sequencer)
{
    int64_t ahead_ms = sequencer->context.clock_ahead_ms;
    if (sequencer->has_recorded_jump &&
        llabs(ahead_ms - sequencer->recorded_jump_ms) <= CLOCK_JUMP_MS)
        return;
    sequencer->recorded_jump_ms = recorded_jump_ms(sequencer);
    sequencer->has_recorded_jump = llabs(ahead_ms - sequencer->recorded_jump_ms) <= CLOCK_JUMP_MS;
    if (!sequencer->has_recorded_jump)
        record_jump(sequencer, ahead_ms);
}

/* An outage is seen to first, since it is measured by the old clock. */
bool sequencer_has_correction(const struct sequencer *sequencer)
{
    return is_behind_journal(sequencer) ||
           (clock_guard_has_settled(&sequencer->clock) &&
            !outage_is_pending(&sequencer->outage, &sequencer->catalog, &sequencer->context));
}

void sequencer_record_correction(struct sequencer *sequencer)
{
    struct catalog *catalog = &sequencer->catalog;
    int64_t was_ms = sequencer->context.now_ms;
    sequencer->context.now_ms = sequencer->clock.last.wall_ms;
    control_put_number(&catalog->control, TABLE_COUNTERS, CORRECTIONS, sequencer->corrections + 1,
                       &sequencer->undo);
    if (recorded_jump_ms(sequencer) > 0)
        record_jump(sequencer, 0);

    /* After a start, nothing tells how long the node was down, or by which clock a pause began. */
    bool is_blind = is_behind_journal(sequencer);
    if (is_blind)
        outage_record_unknown(catalog, &sequencer->context);
    struct turn turn = {.context = sequencer->context, .catalog = catalog};
    for (struct resident_sale *resident = catalog->first_resident; resident != NULL;
         resident = resident->next) {
        const struct sale *sale = resident_whole_sale(resident);
        if (sale != NULL && holds_depend_on_clock(sale, MIN(was_ms, turn.context.now_ms)) &&
            !(is_blind && sale->state.paused))
            holds_follow_clock(turn_sale_in_memory(&turn, resident->number), was_ms, &turn.context);
    }
}
