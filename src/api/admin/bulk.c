/* bulk.c - many definitions in one request. The whole batch goes through the first shard, which
 * defines its own sales and notes where the others live, and then through each of those shards. */
#include "api/admin/defining.h"
#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "api/core/query.h"
#include "api/core/upload.h"
#include "base/check.h"
#include "base/json_writer.h"
#include "import/sale_batch.h"

enum {
    TRIP_WORK = 4096,
    WORK_A_SALE = 8,
    FETCH_AHEAD_SALES = 64,
    REFUSALS_LISTED_MAX = 1000,
};

struct progress {
    struct unpacker rows; /* Those that this shard has yet to see. */
    size_t position;
    size_t counts[PUT_ELSEWHERE + 1];
    uint32_t shards_due; /* A bit for each. */
};

_Static_assert(SHARDS_MAX <= 32, "a bit for each shard");

/* A trip may be decided more than once, so it starts from `from` and only overwrites what lies
 * beyond that. The rows are the call's `gathered`, and all texts are in its arena. */
struct bulk {
    struct slice options[BATCH_OPTION_COUNT];
    struct slice ignored;
    struct progress from;
    struct progress reached;
    struct refused_sale {
        struct batch_row row;
        struct slice problem;
    } refused[REFUSALS_LISTED_MAX];
    uint8_t *homes; /* One for each row. */
};

static void read_batch(struct api_call *call, struct slice bytes, struct field_errors *errors)
{
    struct bulk *bulk = call->extra;
    struct sale_batch batch = {0};
    memcpy(batch.options, bulk->options, sizeof batch.options);
    sale_batch_read(&batch, bytes, errors);
    for (struct unpacker rows = {.rest = buffer_slice(&batch.rows)}; rows.rest.size > 0;) {
        struct batch_row row = sale_batch_next(&rows);
        const struct definition *definition = definition_unpack(row.packed);
        CHECK(definition != NULL);
        defining_check(definition, row.line, errors);
        definition_release(definition);
    }
    bulk->ignored = arena_copy(&call->texts, buffer_slice(&batch.ignored));
    bulk->homes = (uint8_t *)arena_take(&call->texts, batch.count + 1);
    bulk->from.rows.rest = buffer_slice(&batch.rows);
    call->gathered = batch.rows;
    batch.rows = (struct buffer){0};
    sale_batch_free(&batch);
}

/* Asking for a finished sale starts to read it back. Else each would take a trip and a wait. */
static void fetch_ahead(struct turn *turn, struct unpacker rows)
{
    for (size_t i = 0; i < FETCH_AHEAD_SALES && rows.rest.size > 0; i++)
        turn_sale_named(turn, sale_batch_next(&rows).id);
}

/* False if its sale must first be read back. */
static bool put_row(struct api_call *call, struct turn *turn, struct batch_row row)
{
    struct bulk *bulk = call->extra;
    struct progress *reached = &bulk->reached;
    call->subject = row.id;
    definition_release(call->definition);
    call->definition = definition_unpack(row.packed);
    enum put_outcome outcome = defining_put(call, turn, (struct slice){0});
    turn_add_work(turn, WORK_A_SALE);
    if (turn->miss == MISS_FETCHING)
        return false;
    turn->miss = MISS_NONE; /* One sale that cannot be read must not hold up the rest. */

    uint8_t home = outcome == PUT_ELSEWHERE ? call->home : call->command.shard;
    bulk->homes[reached->position] = home;
    reached->shards_due |= 1U << home;
    size_t count = reached->counts[outcome]++;
    if (outcome == PUT_REFUSED && count < REFUSALS_LISTED_MAX)
        bulk->refused[count] =
            (struct refused_sale){row, arena_copy(&call->texts, buffer_slice(&call->reply))};
    return true;
}

static void decide_trip(struct api_call *call, struct turn *turn)
{
    struct bulk *bulk = call->extra;
    struct progress *reached = &bulk->reached;
    uint8_t shard = call->command.shard;
    *reached = bulk->from;
    for (size_t most = turn->work + TRIP_WORK; turn->work < most && reached->rows.rest.size > 0;) {
        struct unpacker after = reached->rows;
        struct batch_row row = sale_batch_next(&after);
        if ((shard == 0 || bulk->homes[reached->position] == shard) && !put_row(call, turn, row)) {
            fetch_ahead(turn, after);
            /* Only a trip that has done nothing may be dropped and wait for the sale. */
            turn->miss = reached->position == bulk->from.position ? MISS_FETCHING : MISS_NONE;
            break;
        }
        reached->rows = after;
        reached->position++;
        turn_add_work(turn, 1);
    }
    call->status = 200;
    call->reply.size = 0;
}

static void write_reply(struct buffer *out, const struct bulk *bulk)
{
    const size_t *counts = bulk->from.counts;
    buffer_add_format(
        out, "{\"created\":%zu,\"updated\":%zu,\"unchanged\":%zu,\"refused\":%zu,\"refusals\":[",
        counts[PUT_CREATED], counts[PUT_UPDATED], counts[PUT_UNCHANGED], counts[PUT_REFUSED]);
    for (size_t i = 0; i < counts[PUT_REFUSED] && i < REFUSALS_LISTED_MAX; i++) {
        const struct refused_sale *refused = &bulk->refused[i];
        buffer_add_format(out, "%s{\"id\":\"%.*s\",\"line\":%d,\"problem\":%.*s}", i > 0 ? "," : "",
                          SLICE_ARGS(refused->row.id), refused->row.line,
                          SLICE_ARGS(refused->problem));
    }
    buffer_add_text(out, "],\"ignored_columns\":[");
    for (struct unpacker headings = {.rest = bulk->ignored}; headings.rest.size > 0;) {
        json_add_string(out, unpack_text(&headings, SIZE_MAX));
        if (headings.rest.size > 0)
            buffer_add_byte(out, ',');
    }
    buffer_add_text(out, "]}");
}

static bool goes_on(struct api_call *call)
{
    struct bulk *bulk = call->extra;
    bulk->from = bulk->reached;
    if (bulk->from.rows.rest.size > 0)
        return true;
    for (uint32_t shard = call->command.shard + 1U; shard < SHARDS_MAX; shard++) {
        if (bulk->from.shards_due & (1U << shard)) {
            call->command.shard = (uint8_t)shard;
            bulk->from.rows.rest = buffer_slice(&call->gathered);
            bulk->from.position = 0;
            return true;
        }
    }
    write_reply(&call->reply, bulk);
    return false;
}

void put_sales(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct bulk *bulk = api_call_attach(call, sizeof *bulk);
    struct field_errors errors = {0};
    query_check_names(request, batch_option_names, &errors);
    for (size_t i = 0; i < BATCH_OPTION_COUNT; i++)
        query_text(request, batch_option_names[i], &call->texts, &bulk->options[i], &errors);
    call->goes_on = goes_on;
    if (errors.count > 0)
        api_call_change(call, decide_trip, &errors);
    else
        upload_start(call, request->body, read_batch, decide_trip);
}
