/* bulk.c - many definitions in one request. The whole batch goes through the first shard, which
 * defines its own sales and notes where the others live, and then through each of those shards. */
#include "api/admin/defining.h"
#include "api/core/handlers.h"
#include "api/core/listing.h"
#include "api/core/upload.h"
#include "base/check.h"
#include "import/sale_batch.h"

enum {
    TRIP_WORK = 4096,
    WORK_A_SALE = 8,
    FETCH_AHEAD_SALES = 64,
    REFUSALS_LISTED_MAX = 1000,
};

_Static_assert(SHARDS_MAX <= 32, "a bit for each shard");

struct refused_sale {
    struct batch_row row;
    struct next refusal;
};

/* The call's state. */
struct bulk {
    struct listing refusals;
    struct slice options[BATCH_OPTION_COUNT];
    struct slice ignored;
    uint8_t *homes;       /* One for each row. The first shard's trips only overwrite them. */
    struct unpacker rows; /* Those that this shard has yet to see. */
    size_t position;
    size_t counts[PUT_ELSEWHERE + 1];
    uint32_t shards_due; /* A bit for each. */
};

static void read_batch(struct api_call *call, struct slice bytes, struct field_errors *errors)
{
    struct bulk *bulk = api_call_state(call);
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
    bulk->ignored = arena_copy(&call->arena, buffer_slice(&batch.ignored));
    bulk->homes = (uint8_t *)arena_take(&call->arena, batch.count + 1);
    bulk->rows.rest = buffer_slice(&batch.rows);
    call->upload = batch.rows;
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
    struct bulk *bulk = api_call_state(call);
    call->subject = row.id;
    definition_release(call->definition);
    call->definition = definition_unpack(row.packed);
    struct arena before = call->arena;
    struct put_result put = defining_put(call, turn, (struct slice){0});
    turn_add_work(turn, WORK_A_SALE);
    if (turn->miss == MISS_FETCHING)
        return false;
    turn->miss = MISS_NONE; /* One sale that cannot be read must not hold up the rest. */

    uint8_t home = put.outcome == PUT_ELSEWHERE ? put.next.shard : call->command.shard;
    bulk->homes[bulk->position] = home;
    bulk->shards_due |= 1U << home;
    if (bulk->counts[put.outcome]++ < REFUSALS_LISTED_MAX && put.outcome == PUT_REFUSED)
        listing_add(&bulk->refusals, turn, &(struct refused_sale){row, put.next});
    else
        arena_rewind(&call->arena, before);
    return true;
}

static void write_refused(struct buffer *out, const void *row)
{
    const struct refused_sale *refused = row;
    json_begin(out);
    json_put_string(out, "id", refused->row.id);
    json_put_number(out, "line", refused->row.line);
    next_write_body(json_key(out, "problem"), &refused->refusal);
    json_close(out, '}');
}

static void write_reply(struct buffer *out, const void *result)
{
    const struct bulk *bulk = result;
    json_begin(out);
    json_put_number(out, "created", bulk->counts[PUT_CREATED]);
    json_put_number(out, "updated", bulk->counts[PUT_UPDATED]);
    json_put_number(out, "unchanged", bulk->counts[PUT_UNCHANGED]);
    json_put_number(out, "refused", bulk->counts[PUT_REFUSED]);
    listing_put_rows(out, &bulk->refusals);
    json_open(out, "ignored_columns", '[');
    for (struct unpacker headings = {.rest = bulk->ignored}; headings.rest.size > 0;)
        json_put_string(out, NULL, unpack_text(&headings, SIZE_MAX));
    json_close(out, ']');
    json_close(out, '}');
}

static struct next after_shard(struct api_call *call)
{
    struct bulk *bulk = api_call_state(call);
    bulk->rows.rest = buffer_slice(&call->upload);
    bulk->position = 0;
    for (uint32_t shard = call->command.shard + 1U; shard < SHARDS_MAX; shard++)
        if ((bulk->shards_due & 1U << shard) != 0)
            return next_trip(shard, NULL);
    return next_reply(200, write_reply, bulk);
}

static struct next decide_trip(struct api_call *call, struct turn *turn)
{
    struct bulk *bulk = api_call_state(call);
    uint8_t shard = call->command.shard;
    size_t first = bulk->position;
    for (size_t most = turn->work + TRIP_WORK; turn->work < most && bulk->rows.rest.size > 0;) {
        struct unpacker after = bulk->rows;
        struct batch_row row = sale_batch_next(&after);
        if ((shard == 0 || bulk->homes[bulk->position] == shard) && !put_row(call, turn, row)) {
            fetch_ahead(turn, after);
            /* Only a trip that has done nothing may be dropped and wait for the sale. */
            turn->miss = bulk->position == first ? MISS_FETCHING : MISS_NONE;
            break;
        }
        bulk->rows = after;
        bulk->position++;
        turn_add_work(turn, 1);
    }
    return bulk->rows.rest.size > 0 ? next_trip(shard, NULL) : after_shard(call);
}

void put_sales(const struct http_request *request)
{
    static const struct list_type type = {"refusals", sizeof(struct refused_sale),
                                          .write_row = write_refused};
    struct api_call *call = api_call_new(request);
    struct bulk *bulk = listing_attach(call, &type, sizeof *bulk);
    struct field_errors errors = {0};
    query_check_names(request, batch_option_names, &errors);
    for (size_t i = 0; i < BATCH_OPTION_COUNT; i++)
        query_text(request, batch_option_names[i], &call->arena, &bulk->options[i], &errors);
    if (errors.count > 0)
        api_call_resume(call, refuse_fields(call, &errors));
    else
        upload_start(call, request->body, read_batch, decide_trip);
}
