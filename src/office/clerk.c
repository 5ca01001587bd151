#include "office/clerk.h"

#include "base/check.h"
#include "base/log.h"
#include "base/memory.h"
#include "office/cabinet.h"
#include "office/eraser.h"
#include "office/turn.h"
#include "sale/schedule.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    /* Each lane, and the clock, stops taking on more once it has had this much of a turn. */
    LANE_WORK = 4096,
    CLOCK_WORK = 2048,
    FORESIGHT_COMMANDS = 8,
    REPLAY_STEP_BYTES = 4 * 1024 * 1024,
    CLOCK_LAG_MS_MAX = 5000,
    RETRY_MS = 200,
    HEARTBEAT_MS = 500,
    OUTAGE_MS = 2000, /* Turns this far apart mean that the process or its store was frozen. */
};

struct clerk {
    struct journal *journal;
    struct journal_head head;
    struct cabinet cabinet;
    struct eraser eraser;
    struct moment moment;
    struct undo undo;
    struct buffer entries; /* Of struct journal_entry. */
    enum service service;
    struct error trouble;
    int64_t retry_ms;
    int64_t clock_lag_ms;
    bool trusts_clock;
};

struct clerk *clerk_new(struct journal *journal, struct board *board, const uint8_t *seed)
{
    struct clerk *clerk = memory_zeroed(sizeof *clerk);
    clerk->journal = journal;
    clerk->moment = (struct moment){.dice = dice_new(seed), .undo = &clerk->undo};
    cabinet_open(&clerk->cabinet, board);
    return clerk;
}

void clerk_free(struct clerk *clerk)
{
    cabinet_close(&clerk->cabinet);
    eraser_free(&clerk->eraser);
    dice_free(clerk->moment.dice);
    undo_free(&clerk->undo);
    buffer_free(&clerk->entries);
    free(clerk);
}

void clerk_trust_clock(struct clerk *clerk)
{
    clerk->trusts_clock = true;
}

enum service clerk_service(const struct clerk *clerk)
{
    return clerk->service;
}

struct journal_head clerk_head(const struct clerk *clerk)
{
    return clerk->head;
}

const struct error *clerk_trouble(const struct clerk *clerk)
{
    return &clerk->trouble;
}

/* An entry's time never goes back. Only entries count, so a clock that was wrong while nothing was
 * written does no harm. */
static void read_clock(struct clerk *clerk)
{
    int64_t clock_ms = journal_now_ms(clerk->journal);
    int64_t now_ms = MAX(clock_ms, clerk->cabinet.latest_ms);
    if (clerk->service != SERVICE_SELLING || now_ms - clerk->moment.now_ms > OUTAGE_MS ||
        now_ms < clerk->moment.in_service_since_ms)
        clerk->moment.in_service_since_ms = now_ms;
    if (now_ms < clerk->moment.now_ms - OUTAGE_MS)
        cabinet_take_out_all(&clerk->cabinet); /* Their appointments were by the wrong clock. */
    clerk->moment.now_ms = now_ms;
    clerk->clock_lag_ms = now_ms - clock_ms;
}

/* With time standing still, holds would not expire and sales would open at the wrong moment. */
static bool check_clock(struct clerk *clerk)
{
    return clerk->clock_lag_ms <= CLOCK_LAG_MS_MAX ||
           error_set(&clerk->trouble,
                     "the clock is %" PRId64
                     " s behind the journal's last entry. Set it right; or, "
                     "if it was wrong before and is right now, start once with --trust-clock",
                     clerk->clock_lag_ms / 1000);
}

static void interrupt(struct clerk *clerk)
{
    if (clerk->service == SERVICE_SELLING)
        log_error("sales are stopped for now: %s", clerk->trouble.message);
    clerk->service = SERVICE_INTERRUPTED;
    clerk->retry_ms = journal_now_ms(clerk->journal) + RETRY_MS;
}

/* Applies one step of what the journal holds beyond our head. True if that was all of it. */
static bool catch_up(struct clerk *clerk)
{
    enum journal_read_result result =
        journal_read(clerk->journal, &clerk->head, REPLAY_STEP_BYTES, cabinet_replay,
                     &clerk->cabinet, &clerk->trouble);
    bool is_starting = clerk->service == SERVICE_REPLAYING;
    if (result == JOURNAL_READ_DAMAGED || (result == JOURNAL_READ_FAILED && is_starting)) {
        if (!is_starting)
            log_error("sales are halted: %s", clerk->trouble.message);
        clerk->service = SERVICE_HALTED;
        return false;
    }
    if (result == JOURNAL_READ_FAILED)
        interrupt(clerk);
    read_clock(clerk);
    /* While starting, nothing is posted until all is read: an old state is not to be shown. */
    if (result == JOURNAL_READ_END || !is_starting)
        cabinet_put_back(&clerk->cabinet, &clerk->moment);
    return result == JOURNAL_READ_END;
}

/* The append that failed may still land. Only an entry of our own in its slot, or finding it there,
 * settles that; and ours also shows that the store can be written again. */
static void try_store_again(struct clerk *clerk)
{
    if (!catch_up(clerk))
        return;
    if (clerk->trusts_clock) {
        clerk->moment.now_ms -= clerk->clock_lag_ms;
        clerk->clock_lag_ms = 0;
    }
    struct journal_entry empty = {.stream = JOURNAL_CONTROL_STREAM,
                                  .time_ms = clerk->moment.now_ms};
    if (!check_clock(clerk) || journal_append(clerk->journal, &clerk->head, &empty, 1,
                                              &clerk->trouble) != JOURNAL_APPENDED) {
        interrupt(clerk);
        return;
    }
    clerk->cabinet.latest_ms = empty.time_ms;
    cabinet_take_out_all(&clerk->cabinet);
    read_clock(clerk);
    cabinet_put_back(&clerk->cabinet, &clerk->moment);
    clerk->service = SERVICE_SELLING;
    log_info("sales go on");
}

static int64_t ms_until_retry(struct clerk *clerk)
{
    int64_t wait_ms = clerk->retry_ms - journal_now_ms(clerk->journal);
    return wait_ms > RETRY_MS ? 0 : wait_ms; /* Further off only if the clock has gone back. */
}

static void decide_lane(struct turn *turn, struct command_list *waiting,
                        struct command_list *decided)
{
    turn->moment.work = &turn->work;
    struct command_list unseen = *waiting;
    for (turn->work = 0; turn->work < LANE_WORK && waiting->count > 0; turn->work++) {
        while (unseen.count > 0 && waiting->count - unseen.count < FORESIGHT_COMMANDS) {
            struct command *coming = command_list_take(&unseen);
            if (coming->foresee != NULL)
                coming->foresee(coming, turn);
        }
        struct command *command = command_list_take(waiting);
        command->outcome = COMMAND_DECIDED;
        command->decide(command, turn);
        command_list_add(decided, command);
    }
}

static void keep_appointments(struct cabinet *cabinet, const struct moment *moment)
{
    for (size_t work = 0; work < CLOCK_WORK;) {
        struct folder *folder = (struct folder *)agenda_first(&cabinet->agenda);
        if (folder == NULL || folder->appointment.time_ms > moment->now_ms)
            return;
        agenda_set(&cabinet->agenda, &folder->appointment, TIME_NEVER);
        cabinet_take_out(cabinet, folder);
        do
            work += sale_tick(folder->sale, moment);
        while (work < CLOCK_WORK && sale_next_tick_ms(folder->sale, moment) <= moment->now_ms);
    }
}

static void add_entry(struct clerk *clerk, uint32_t stream, const struct buffer *facts)
{
    struct journal_entry entry = {
        .stream = stream, .time_ms = clerk->moment.now_ms, .body = buffer_slice(facts)};
    if (facts->size > 0)
        buffer_add(&clerk->entries, (struct slice){(const char *)&entry, sizeof entry});
}

static enum journal_append_result append_facts(struct clerk *clerk)
{
    clerk->entries.size = 0;
    /* Control goes first, because it gives a new sale its number. */
    add_entry(clerk, JOURNAL_CONTROL_STREAM, &clerk->cabinet.control.unwritten);
    for (struct folder *folder = clerk->cabinet.out; folder != NULL; folder = folder->next_out)
        add_entry(clerk, folder->sale->number, &folder->sale->unwritten);

    size_t count = clerk->entries.size / sizeof(struct journal_entry);
    if (count == 0)
        return JOURNAL_APPENDED;
    return journal_append(clerk->journal, &clerk->head, (void *)clerk->entries.data, count,
                          &clerk->trouble);
}

static void end_turn(struct clerk *clerk, bool durable)
{
    if (durable)
        undo_keep(&clerk->undo);
    else
        undo_take_back(&clerk->undo);
    if (durable && clerk->cabinet.control.unwritten.size > 0)
        board_post_control(clerk->cabinet.board, buffer_slice(&clerk->cabinet.control.unwritten));
    buffer_free(&clerk->cabinet.control.unwritten);
    for (struct folder *folder = clerk->cabinet.out; folder != NULL; folder = folder->next_out) {
        folder->changed = durable && folder->sale->unwritten.size > 0;
        buffer_free(&folder->sale->unwritten);
    }
    cabinet_put_back(&clerk->cabinet, &clerk->moment);
}

static void sell(struct clerk *clerk, struct command_list waiting[LANE_COUNT],
                 struct command_list *finished)
{
    read_clock(clerk);
    if (!check_clock(clerk)) {
        interrupt(clerk);
        return;
    }
    clerk->trusts_clock = false;
    struct control *control = &clerk->cabinet.control;
    /* First, so that it acts only on notes that are durable. */
    if (eraser_next_ms(&clerk->eraser, control) <= clerk->moment.now_ms)
        eraser_step(&clerk->eraser, clerk->journal, control, &clerk->undo, clerk->moment.now_ms);

    struct turn turn = {clerk->moment, &clerk->cabinet, .last_entry = clerk->head.number};
    struct command_list decided[LANE_COUNT] = {0};

    /* Payments come before expiry, and what expires is on sale to this turn's buyers. */
    decide_lane(&turn, &waiting[LANE_SHOP], &decided[LANE_SHOP]);
    keep_appointments(&clerk->cabinet, &clerk->moment);
    decide_lane(&turn, &waiting[LANE_BUYERS], &decided[LANE_BUYERS]);

    enum journal_append_result result = append_facts(clerk);
    if (result == JOURNAL_APPENDED && clerk->entries.size > 0)
        clerk->cabinet.latest_ms = clerk->moment.now_ms;
    end_turn(clerk, result == JOURNAL_APPENDED);
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        if (result == JOURNAL_APPENDED) {
            command_list_join(finished, &decided[lane]);
        } else {
            command_list_join(&decided[lane], &waiting[lane]);
            waiting[lane] = decided[lane];
        }
    }
    /* On a shared journal a conflict only means that another node went first. */
    if (result == JOURNAL_UNKNOWN ||
        (result == JOURNAL_CONFLICT && !journal_is_shared(clerk->journal)))
        interrupt(clerk);
}

/* With nobody else writing, what is in memory is still the truth, so reads can go on. */
static void refuse_changes(struct clerk *clerk, struct command_list *waiting,
                           struct command_list *finished)
{
    bool can_read = clerk->service == SERVICE_INTERRUPTED && !journal_is_shared(clerk->journal);
    struct command_list reads = {0};
    for (struct command *command; (command = command_list_take(waiting)) != NULL;) {
        command->outcome = COMMAND_UNAVAILABLE;
        command_list_add(can_read && command->only_reads ? &reads : finished, command);
    }
    if (reads.count == 0)
        return;
    read_clock(clerk);
    decide_lane(&(struct turn){.moment = clerk->moment, .cabinet = &clerk->cabinet}, &reads,
                finished);
    CHECK(clerk->undo.notes.size == 0);
    cabinet_put_back(&clerk->cabinet, &clerk->moment);
    *waiting = reads;
}

void clerk_take_turn(struct clerk *clerk, struct command_list waiting[LANE_COUNT],
                     struct command_list *finished)
{
    bool is_current = true;
    if (clerk->service == SERVICE_REPLAYING && catch_up(clerk))
        clerk->service = SERVICE_SELLING;
    else if (clerk->service == SERVICE_INTERRUPTED && ms_until_retry(clerk) <= 0)
        try_store_again(clerk);
    else if (clerk->service == SERVICE_SELLING && journal_is_shared(clerk->journal))
        is_current = catch_up(clerk);

    if (clerk->service != SERVICE_SELLING) {
        for (size_t lane = 0; lane < LANE_COUNT; lane++)
            refuse_changes(clerk, &waiting[lane], finished);
    } else if (is_current) {
        sell(clerk, waiting, finished);
    }
}

static int64_t ms_until_due(struct clerk *clerk)
{
    const struct appointment *first = agenda_first(&clerk->cabinet.agenda);
    int64_t erasing_ms = eraser_next_ms(&clerk->eraser, &clerk->cabinet.control);
    int64_t due_ms = first != NULL ? MIN(first->time_ms, erasing_ms) : erasing_ms;
    return due_ms <= clerk->moment.now_ms ? 0 : due_ms - journal_now_ms(clerk->journal);
}

int64_t clerk_idle_ms(struct clerk *clerk)
{
    int64_t wait_ms = HEARTBEAT_MS;
    if (clerk->service == SERVICE_REPLAYING)
        wait_ms = 0;
    else if (clerk->service == SERVICE_INTERRUPTED)
        wait_ms = ms_until_retry(clerk);
    else if (clerk->service == SERVICE_SELLING)
        wait_ms = ms_until_due(clerk);
    return MAX(0, MIN(wait_ms, HEARTBEAT_MS));
}
