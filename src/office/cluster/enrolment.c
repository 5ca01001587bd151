#include "office/cluster/enrolment.h"

#include "control/secrets.h"
#include "control/sinks.h"
#include "office/turn.h"

struct application {
    struct command command;
    const struct stores *stores;
    uint32_t shard;
    const char *objection; /* Or NULL. */
    struct secret receipts;
    struct secret challenges;
    struct buffer sinks; /* Packed texts: a name, then its row. */
};

static bool has_joined(const struct application *application, const struct control *control)
{
    uint64_t id = 0;
    return roster_find(control, 0, &id) && id == application->stores->ids[0] &&
           roster_own_shard(control) == application->shard;
}

static void examine(struct command *command, struct turn *turn)
{
    struct application *application = (struct application *)command;
    const struct control *control = turn_control(turn);
    application->objection = NULL;
    if (has_joined(application, control))
        return;
    if (roster_own_shard(control) != 0)
        application->objection = "it is a shard of another first store, or of one that was emptied";
    else if (names_last_number(control) > 0 || roster_size(control) > 1 ||
             control_count(control, TABLE_SINKS) > 0)
        application->objection = "it has been used; only a new store can become a further shard";
}

/* The first records it before handing over its sinks, so that no later sink can pass it by. */
static void record(struct command *command, struct turn *turn)
{
    struct application *application = (struct application *)command;
    struct control *control = turn_control(turn);
    const struct rule_context *context = &turn->context;
    uint64_t id = application->stores->ids[application->shard];
    uint64_t recorded = 0;
    application->objection = NULL;
    if (!roster_find(control, application->shard, &recorded))
        roster_add(control, application->shard, id, context->undo);
    else if (recorded != id)
        application->objection = "another node has just added another store in its place";

    application->receipts = secrets_need(control, SECRET_RECEIPTS, context->rng, context->undo);
    application->challenges = secrets_need(control, SECRET_CHALLENGES, context->rng, context->undo);
    application->sinks.size = 0;
    for (uint32_t i = 0; i < control_count(control, TABLE_SINKS); i++) {
        struct control_row row = control_row_at(control, TABLE_SINKS, i);
        pack_text(&application->sinks, row.key);
        pack_text(&application->sinks, row.value);
    }
}

static void join(struct command *command, struct turn *turn)
{
    struct application *application = (struct application *)command;
    struct control *control = turn_control(turn);
    struct undo *undo = turn->context.undo;
    examine(command, turn);
    if (application->objection != NULL || has_joined(application, control))
        return;
    roster_join(control, application->stores->ids[0], application->shard, undo);
    control_put(control, TABLE_SECRETS, SECRET_RECEIPTS, secret_slice(&application->receipts),
                undo);
    control_put(control, TABLE_SECRETS, SECRET_CHALLENGES, secret_slice(&application->challenges),
                undo);
    for (struct unpacker in = {.rest = buffer_slice(&application->sinks)}; in.rest.size > 0;) {
        struct slice name = unpack_text(&in, SIZE_MAX);
        control_put(control, TABLE_SINKS, name, unpack_text(&in, SIZE_MAX), undo);
        sink_progress_put(control, name, &(struct sink_progress){0}, undo);
    }
}

static bool take_step(struct application *application, struct office *office,
                      void (*decide)(struct command *, struct turn *))
{
    application->command = (struct command){.decide = decide};
    if (office_call(office, &application->command) == COMMAND_DECIDED)
        return application->objection == NULL;
    application->objection = NULL;
    return false;
}

enum enrolment enrol(const struct stores *stores, uint32_t shard, struct office *first,
                     struct office *office, struct error *err)
{
    struct application application = {.stores = stores, .shard = shard};
    uint32_t size = roster_size(board_lock_control(office_board(first)));
    board_unlock_control(office_board(first));
    bool is_member = has_joined(&application, board_lock_control(office_board(office)));
    board_unlock_control(office_board(office));
    if (is_member && shard < size)
        return ENROLMENT_DONE;

    /* The roster has no gaps, so those before it go first. */
    bool is_done = shard <= size && take_step(&application, office, examine) &&
                   take_step(&application, first, record) && take_step(&application, office, join);
    buffer_free(&application.sinks);
    if (application.objection == NULL)
        return is_done ? ENROLMENT_DONE : ENROLMENT_PENDING;
    error_set(err, "%s", application.objection);
    stores_blame(stores, shard, err);
    return ENROLMENT_REFUSED;
}
