/* secrets.c - the root token replaces a secret that the server drew for itself. The first shard
 * draws it and the others copy it, so a rotation that is cut short is completed by another. */
#include "control/secrets.h"
#include "api/core/answers.h"
#include "api/core/handlers.h"

static void decide_rotate(struct api_call *call, struct turn *turn)
{
    if (!slice_equal(call->subject, SECRET_RECEIPTS) &&
        !slice_equal(call->subject, SECRET_CHALLENGES)) {
        answer_problem(call, 404, "not_found", "The secrets are receipts and challenges.");
        return;
    }
    struct secret secret;
    rng_fill(turn->context.rng, secret.bytes, sizeof secret.bytes);
    if (call->command.shard > 0) {
        secrets_find(turn_lock_above(turn), call->subject, &secret);
        turn_unlock_above(turn);
    }
    control_put(turn_control(turn), TABLE_SECRETS, call->subject, secret_slice(&secret),
                turn->context.undo);
    call->status = 204;
}

static bool visit_next_shard(struct api_call *call)
{
    return call->status == 204 && api_call_walk_on(call);
}

void rotate_secret(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    call->goes_on = visit_next_shard;
    api_call_change(call, decide_rotate, NULL);
}
