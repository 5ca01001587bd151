#include "api/admin/defining.h"

#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "api/core/lookup.h"
#include "control/lists.h"
#include "control/secrets.h"
#include "sale/schedule.h"
#include "wire/sale_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

enum { DEFINITION_BYTES_PER_WORK = 128 };

void defining_check(const struct definition *definition, int line, struct field_errors *errors)
{
    if (definition->screening.challenge.type == CHALLENGE_TURNSTILE && !turnstile_has_secret())
        field_errors_add(errors, line, "challenge.type",
                         "turnstile needs the server to be started with ONSALE_TURNSTILE_SECRET");
}

static bool list_is_found(struct api_call *call, struct turn *turn, const char *field,
                          struct slice name)
{
    if (name.size == 0)
        return true;
    bool exists = lists_exists(turn_lock_above(turn), name);
    turn_unlock_above(turn);
    if (!exists)
        answer_field_error(call, field, "there is no such list; load it first");
    return exists;
}

static bool limits_agree(struct api_call *call, const struct sale *sale)
{
    struct field_errors errors = {0};
    sale_file_check_limits(call->definition, sale != NULL ? sale_definition(sale) : NULL, 0,
                           &errors);
    if (errors.count > 0)
        answer_field_errors(call, &errors);
    return errors.count == 0;
}

/* Each in turn, passing over those that cannot take a sale now. */
static uint32_t choose_home(const struct shards *shards, const struct control *first)
{
    uint32_t home = homes_placed(first) % shards_count(shards);
    while (home != 0 && shards_service(shards, home) != SERVICE_SELLING)
        home = (home + 1) % shards_count(shards);
    return home;
}

/* Only the first places a name, so two nodes cannot put it on two shards. */
static bool is_placed_elsewhere(struct api_call *call, struct turn *turn)
{
    if (call->command.shard != 0)
        return false;
    uint32_t home = find_home(call, turn);
    if (home == 0)
        home = choose_home(shards_of(call->api), turn_control(turn));
    if (home == 0)
        return false;
    homes_assign(turn_control(turn), call->subject, home, turn->context.undo);
    api_call_redirect(call, home);
    return true;
}

static enum put_outcome define(struct api_call *call, struct turn *turn, struct sale *sale)
{
    bool is_new = sale_definition(sale) == NULL;
    struct slice item = {0};
    enum verdict verdict = sale_define(sale, call->definition, &turn->context, &item);
    turn_add_work(turn, call->definition->packed.size / DEFINITION_BYTES_PER_WORK);
    if (verdict_is_refusal(verdict)) {
        answer_start_refusal(call, verdict);
        answer_add_item(call, item);
        answer_end(call);
        return PUT_REFUSED;
    }
    if (call->definition->screening.challenge.type != CHALLENGE_NONE)
        secrets_need(turn_control(turn), SECRET_CHALLENGES, turn->context.rng, turn->context.undo);
    if (is_new)
        return PUT_CREATED;
    return verdict == VERDICT_REPEAT ? PUT_UNCHANGED : PUT_UPDATED;
}

struct etag defining_etag(const struct sale *sale)
{
    struct slice packed = sale_definition(sale)->packed;
    struct etag etag;
    snprintf(etag.text, sizeof etag.text, "\"%016" PRIx64 "\"",
             (uint64_t)XXH3_64bits(packed.data, packed.size));
    return etag;
}

static bool is_as_expected(const struct sale *sale, struct slice if_match)
{
    if (if_match.size == 0)
        return true;
    if (sale == NULL || sale_definition(sale) == NULL)
        return false;
    struct etag etag = defining_etag(sale);
    return http_has_etag(if_match, slice_of(etag.text));
}

enum put_outcome defining_put(struct api_call *call, struct turn *turn, struct slice if_match)
{
    const struct screening *screening = &call->definition->screening;
    if (!list_is_found(call, turn, "eligibility.allow_list", screening->eligibility.allow_list) ||
        !list_is_found(call, turn, "eligibility.deny_list", screening->eligibility.deny_list))
        return PUT_REFUSED;

    struct sale *sale = turn_sale_named(turn, call->subject);
    /* The name is taken by a sale that is not in memory, so it must not be given a home. */
    if (turn->miss != MISS_NONE) {
        answer_problem(call, 503, "unavailable", "The sale could not be read back.");
        return PUT_REFUSED;
    }
    if (sale == NULL && is_placed_elsewhere(call, turn))
        return PUT_ELSEWHERE;
    if (!is_as_expected(sale, if_match)) {
        answer_problem(call, 412, "changed",
                       "The sale has changed since it was read. Look at it, and then try again.");
        return PUT_REFUSED;
    }
    if (!limits_agree(call, sale))
        return PUT_REFUSED;
    if (sale == NULL)
        sale = turn_new_sale(turn, call->subject);
    if (sale != NULL)
        return define(call, turn, sale);
    answer_problem(call, 409, "too_many_sales", "This journal has used all its sale numbers.");
    return PUT_REFUSED;
}
