#include "office/cluster/shards.h"

#include "base/memory.h"
#include "base/periodic.h"
#include "control/secrets.h"
#include "control/sinks.h"
#include "office/turn.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

enum { LOOK_MS = 200, EAGER_LOOK_MS = 5 };

struct shards {
    struct stores stores; /* Its journals are the offices'. */
    struct office *offices[SHARDS_MAX];
    struct board *boards[SHARDS_MAX];

    /* One more than its board's clearings when it was proved, since a proof is of one history. */
    _Atomic uint64_t proofs[SHARDS_MAX];
    atomic_bool is_refused;
    struct error refusal; /* Set once, before `is_refused`. */
    struct periodic *prover;
};

static uint64_t proof_for(const struct shards *shards, uint32_t shard)
{
    return board_clearings(shards->boards[shard]) + 1;
}

static bool is_proved(const struct shards *shards, uint32_t shard)
{
    return shards->proofs[shard] == proof_for(shards, shard);
}

static bool is_readable(enum service service)
{
    return service != SERVICE_REPLAYING && service != SERVICE_HALTED;
}

static uint32_t count_recorded(const struct shards *shards)
{
    uint32_t size = roster_size(board_lock_control(shards->boards[0]));
    board_unlock_control(shards->boards[0]);
    return size;
}

/* Enrolment makes an unused store a further shard, in three steps: examine, record and join. Each
 * is durable by itself and safe to repeat, on any node. */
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

/* Call it once the stores match the first's roster. False if the store is refused. */
static bool prove_further(struct shards *shards, uint32_t shard)
{
    struct office *office = shards->offices[shard];
    uint64_t proof = proof_for(shards, shard);
    if (is_proved(shards, shard) || !is_readable(office_service(office)))
        return true;
    struct application application = {.stores = &shards->stores, .shard = shard};
    uint32_t recorded = count_recorded(shards);
    bool is_member = has_joined(&application, board_lock_control(shards->boards[shard]));
    board_unlock_control(shards->boards[shard]);

    /* The roster has no gaps, so those before it go first. */
    if ((is_member && shard < recorded) ||
        (shard <= recorded && take_step(&application, office, examine) &&
         take_step(&application, shards->offices[0], record) &&
         take_step(&application, office, join)))
        shards->proofs[shard] = proof;
    buffer_free(&application.sinks);
    if (application.objection == NULL)
        return true;
    error_set(&shards->refusal, "%s", application.objection);
    return stores_blame(&shards->stores, shard, &shards->refusal);
}

/* Does what can be done now. False if a store is refused. */
static bool prove(struct shards *shards)
{
    uint64_t proof = proof_for(shards, 0);
    bool is_sound = true;
    if (shards->proofs[0] != proof) {
        if (!is_readable(office_service(shards->offices[0])))
            return true;
        is_sound = stores_match_roster(&shards->stores, board_lock_control(shards->boards[0]),
                                       &shards->refusal);
        board_unlock_control(shards->boards[0]);
        for (uint32_t shard = count_recorded(shards); shard < SHARDS_MAX; shard++)
            shards->proofs[shard] = 0;
    }
    for (uint32_t shard = 1; is_sound && shard < shards->stores.count; shard++)
        is_sound = prove_further(shards, shard);
    /* A first that does not know all the others may be an emptied one. */
    if (is_sound && count_recorded(shards) >= shards->stores.count)
        shards->proofs[0] = proof;
    return is_sound;
}

static int64_t look(void *context)
{
    struct shards *shards = context;
    if (!prove(shards)) {
        shards->is_refused = true;
        return PERIODIC_DONE;
    }
    for (uint32_t shard = 0; shard < shards->stores.count; shard++)
        if (!is_proved(shards, shard) && office_service(shards->offices[shard]) != SERVICE_HALTED)
            return EAGER_LOOK_MS;
    return LOOK_MS;
}

struct shards *shards_start(const struct stores *stores, const struct office_rules *rules)
{
    struct shards *shards = memory_zeroed(sizeof *shards);
    shards->stores = *stores;
    for (uint32_t shard = 0; shard < stores->count; shard++) {
        shards->boards[shard] = board_new();
        if (shard > 0)
            board_put_under(shards->boards[shard], shards->boards[0]);
    }
    for (uint32_t shard = 0; shard < stores->count; shard++)
        shards->offices[shard] =
            office_start(stores->journals[shard], shards->boards[shard], rules);
    shards->prover = periodic_start((struct periodic_task){"shards", .step = look}, shards);
    return shards;
}

void shards_stop(struct shards *shards)
{
    periodic_stop(shards->prover);
    /* The first goes last, since the others read its board. */
    for (uint32_t shard = shards->stores.count; shard-- > 0;) {
        office_stop(shards->offices[shard]);
        board_free(shards->boards[shard]);
    }
    free(shards);
}

uint32_t shards_count(const struct shards *shards)
{
    return shards->stores.count;
}

uint32_t shards_total(const struct shards *shards)
{
    uint32_t recorded = count_recorded(shards);
    return MAX(shards->stores.count, recorded);
}

struct office *shards_office(const struct shards *shards, uint32_t shard)
{
    return shards->offices[shard];
}

struct board *shards_board(const struct shards *shards, uint32_t shard)
{
    return shards->boards[shard];
}

const char *shards_store(const struct shards *shards, uint32_t shard)
{
    return shards->stores.names[shard];
}

/* No shard decides by the first's bans and lists while they are only part read. */
static bool is_in_place(const struct shards *shards, uint32_t shard)
{
    return shard < shards->stores.count && is_proved(shards, 0) && is_proved(shards, shard);
}

enum service shards_service(const struct shards *shards, uint32_t shard)
{
    if (shard >= shards->stores.count)
        return SERVICE_HALTED;
    enum service service = office_service(shards->offices[shard]);
    return is_readable(service) && !is_in_place(shards, shard) ? SERVICE_REPLAYING : service;
}

bool shards_can_read(const struct shards *shards, uint32_t shard)
{
    return is_readable(shards_service(shards, shard)) && !office_is_cut_off(shards->offices[shard]);
}

static uint32_t recorded_home(const struct shards *shards, struct slice name)
{
    uint32_t home = homes_find(board_lock_control(shards->boards[0]), name);
    board_unlock_control(shards->boards[0]);
    return home;
}

uint32_t shards_route(const struct shards *shards, struct slice name)
{
    bool first_decides = shards->stores.count > 1 && shards_service(shards, 0) == SERVICE_SELLING;
    return first_decides ? recorded_home(shards, name) : shards_home(shards, name);
}

uint32_t shards_home(const struct shards *shards, struct slice name)
{
    if (shards->stores.count == 1)
        return 0;
    uint32_t home = recorded_home(shards, name);
    /* Beyond the first, this finds only a sale whose row the first has lost or not yet read. */
    for (uint32_t shard = 0; home == 0 && shard < shards->stores.count; shard++)
        if (board_find_name(shards->boards[shard], name) != 0)
            return shard;
    return home;
}

const struct sale_state *shards_read_state(const struct shards *shards, struct slice name)
{
    uint32_t home = shards_home(shards, name);
    return home < shards->stores.count ? board_read(shards->boards[home], name) : NULL;
}

void shards_post(struct shards *shards, uint32_t shard, enum lane lane,
                 struct command_list *commands)
{
    if (is_in_place(shards, shard))
        office_post(shards->offices[shard], lane, commands);
    else
        office_turn_away(commands, COMMAND_UNAVAILABLE);
}

bool shards_are_broken(struct shards *shards, struct error *err)
{
    if (shards->is_refused) {
        *err = shards->refusal;
        return true;
    }
    for (uint32_t shard = 0; shard < shards->stores.count; shard++) {
        struct office_figures figures = office_figures(shards->offices[shard]);
        if (figures.has_given_up) {
            *err = figures.trouble;
            stores_blame(&shards->stores, shard, err);
            return true;
        }
    }
    return false;
}
