#include "office/cluster/shards.h"

#include "base/memory.h"
#include "base/periodic.h"
#include "office/cluster/enrolment.h"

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

/* False if it is refused. */
static bool prove_further(struct shards *shards, uint32_t shard)
{
    uint64_t proof = proof_for(shards, shard);
    if (is_proved(shards, shard) || !is_readable(office_service(shards->offices[shard])))
        return true;
    enum enrolment enrolment =
        enrol(&shards->stores, shard, shards->offices[0], shards->offices[shard], &shards->refusal);
    if (enrolment == ENROLMENT_DONE)
        shards->proofs[shard] = proof;
    return enrolment != ENROLMENT_REFUSED;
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
