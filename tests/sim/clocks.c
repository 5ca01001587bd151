#include "clocks.h"

#include "control/control.h"
#include "hearings.h"
#include "report.h"
#include "tally.h"

#include <sys/param.h>

/* As the manual states them. */
enum { OUTAGE_MS = 2000, JUMP_MS = 2000, SETTLE_MS = 10 * 60 * 1000 };

enum { OUTAGES_KEPT = 16 };

static struct {
    int64_t jump_ms;
    bool has_jumped_ahead;
    int64_t offset_ms;     /* The world's time less the steady clock. */
    uint64_t corrected_at; /* The first entry of the last correction. */
    int64_t served_ms;     /* When a node that was selling last read the clock, or 0. */
    size_t outage_count;
    struct {
        int64_t ended_ms, length_ms;
    } outages[OUTAGES_KEPT];
    struct reader {
        int64_t read_ms, back_ms;
        int64_t jumped_ms; /* When it first read the jump that stands, or 0. */
        uint64_t corrected_at;
    } readers[NODES_MAX];
} clocks;

void clocks_start(void)
{
    memset(&clocks, 0, sizeof clocks);
}

void clocks_forget_outages(void)
{
    clocks.outage_count = 0;
    clocks.served_ms = 0;
}

/* An outage ends when the first node is back. */
static void note_service(void)
{
    int64_t ended_ms = world.now_ms;
    for (int i = 0; i < world.node_count; i++)
        if (nodes[i].sequencer != NULL && world.now_ms - clocks.readers[i].read_ms <= OUTAGE_MS)
            ended_ms = MIN(ended_ms, clocks.readers[i].back_ms);
    if (clocks.served_ms != 0 && ended_ms > clocks.served_ms) {
        size_t position = clocks.outage_count++ % OUTAGES_KEPT;
        clocks.outages[position].ended_ms = ended_ms;
        clocks.outages[position].length_ms = ended_ms - clocks.served_ms;
    }
    clocks.served_ms = world.now_ms;
}

int64_t clocks_allowance_ends_ms(int64_t hold_ms, int64_t after_ms, int64_t until_ms)
{
    int64_t ends_ms = 0;
    for (size_t i = 0; i < MIN(clocks.outage_count, OUTAGES_KEPT); i++) {
        int64_t ended_ms = clocks.outages[i].ended_ms;
        if (ended_ms > after_ms && ended_ms <= until_ms)
            ends_ms = MAX(ends_ms, ended_ms + MIN(clocks.outages[i].length_ms, hold_ms));
    }
    return ends_ms;
}

bool clocks_is_behind_correction(const struct node *node)
{
    return clocks.readers[node - nodes].corrected_at != clocks.corrected_at;
}

void clocks_note_entry(struct model *model, const struct journal_entry *entry)
{
    model->latest_ms = entry->time_ms;
    if (entry->stream != JOURNAL_CONTROL_STREAM)
        return;
    struct control control = {0};
    struct undo undo = {0};
    control_put_number(&control, TABLE_COUNTERS, SLICE("jump"), (uint64_t)model->recorded_jump_ms,
                       &undo);
    undo_keep(&undo);
    control_replay(&control, entry->body, 1 << TABLE_COUNTERS);
    model->recorded_jump_ms = (int64_t)control_get_number(&control, TABLE_COUNTERS, SLICE("jump"));
    undo_free(&undo);
    control_free(&control);
}

static bool is_starting(const struct node *node)
{
    return sequencer_clock_offset_ms(node->sequencer) == 0;
}

/* A node that starts can tell only of a jump that the journal has, so it is shown no other. */
static int64_t jump_for(const struct node *node)
{
    if (!is_starting(node))
        return clocks.jump_ms;
    const struct model *model = referee_model_at(sequencer_status(node->sequencer).head);
    if (model == NULL || model->recorded_jump_ms == 0 || world.now_ms < model->latest_ms - JUMP_MS)
        return 0;
    tally_incident(NODE_STARTS_DURING_JUMP);
    return model->recorded_jump_ms;
}

static void note_jump(struct reader *reader, struct shift *shift, int64_t jump_ms)
{
    if (jump_ms == 0 || reader->jumped_ms == 0)
        reader->jumped_ms = jump_ms == 0 ? 0 : world.now_ms;
    shift->jump_ms = jump_ms;
    shift->has_jump_settled = jump_ms != 0 && world.now_ms - reader->jumped_ms >= SETTLE_MS;
}

int64_t clocks_read_wall(struct store *link)
{
    struct node *node = (struct node *)link;
    struct reader *reader = &clocks.readers[node - nodes];
    if (!node_is_selling(node) || world.now_ms - reader->read_ms > OUTAGE_MS)
        reader->back_ms = world.now_ms;
    reader->read_ms = world.now_ms;
    note_jump(reader, &node->draft->shift, jump_for(node));

    /* An outage cannot be measured between two clocks, or while time stands still. */
    if (clocks_is_behind_correction(node) || world.now_ms < world.furthest_ms)
        clocks_forget_outages();
    else if (node_is_selling(node))
        note_service();
    if (clocks_is_behind_correction(node))
        node->draft->shift.calm_ms = TIME_NEVER;
    else if (node->draft->shift.calm_ms == TIME_NEVER)
        node->draft->shift.calm_ms = world.furthest_ms + 1;
    struct journal_head head = sequencer_status(node->sequencer).head;
    if (node_is_selling(node) && referee_has(head) && head.number > clocks.corrected_at)
        reader->corrected_at = clocks.corrected_at;
    return world.now_ms + node->draft->shift.jump_ms;
}

int64_t clocks_read_steady(struct store *link)
{
    (void)link;
    return world.now_ms - clocks.offset_ms - START_MS / 2;
}

/* A node believes the wall clock when it is told to, reads of a correction, or is behind the
 * journal. */
static bool can_all_tell_a_jump(void)
{
    for (const struct node *node = nodes; node < nodes + world.node_count; node++)
        if (node->sequencer != NULL &&
            (clocks_is_behind_correction(node) || (node->draft->trusts_clock && is_starting(node))))
            return false;
    return world.now_ms == world.furthest_ms;
}

void clocks_jump(int64_t jump_ms)
{
    if (jump_ms != 0 && !can_all_tell_a_jump())
        return;
    if (jump_ms != 0)
        tally_incident(jump_ms > 0 ? CLOCK_JUMPS_AHEAD : CLOCK_JUMPS_BACK);
    if (jump_ms != clocks.jump_ms)
        TRACE("the wall clock is off by %.3f s", (double)jump_ms / 1000);
    clocks.jump_ms = jump_ms;
    clocks.has_jumped_ahead |= jump_ms > 0;
}

bool clocks_have_jumped_ahead(void)
{
    return clocks.has_jumped_ahead;
}

bool clocks_have_jumped(void)
{
    return clocks.jump_ms != 0;
}

/* No time passes. */
static void move_world(int64_t later_ms)
{
    clocks.offset_ms += later_ms;
    clocks.jump_ms -= later_ms;
    clocks_forget_outages();
    world_set_clock(world.now_ms + later_ms);
}

void clocks_set_back(int64_t back_ms)
{
    move_world(-back_ms);
    clocks.jump_ms = 0;
}

void clocks_note_landing(const struct draft *draft, struct journal_entry first, bool is_correction)
{
    /* An append that was on its way all through an outage is no part of what that could cost. */
    if (clocks_allowance_ends_ms(0, first.time_ms, TIME_NEVER) != 0)
        clocks_forget_outages();
    if (!is_correction) {
        REQUIRE(first.time_ms <= world.furthest_ms, "an entry goes by a clock that has jumped");
        return;
    }
    REQUIRE(draft->shift.has_jump_settled || (draft->trusts_clock && draft->shift.jump_ms == 0),
            "a clock that had jumped was believed too soon");
    tally_incident(CLOCK_IS_CORRECTED);
    clocks.corrected_at = first.head.number;
    move_world(MAX(0, first.time_ms - world.now_ms));
    move_world(clocks.jump_ms);
    /* What nodes have heard moves with the clock. */
    hearings_forget_answers();
    for (int name = 0; name < NAMES; name++)
        hearings_note_attempt(name, world.furthest_ms);
}
