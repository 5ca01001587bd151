/* secrets.c - the root token replaces a secret that the server drew for itself. The first shard
 * draws it and the others copy it, so a rotation that is cut short is completed by another. */
#include "control/secrets.h"
#include "api/core/handlers.h"

static struct next decide_rotate(struct api_call *call, struct turn *turn)
{
    if (!slice_equal(call->subject, SECRET_RECEIPTS) &&
        !slice_equal(call->subject, SECRET_CHALLENGES))
        return next_refusal(404, "not_found", "The secrets are receipts and challenges.");
    struct secret secret;
    rng_fill(turn->context.rng, secret.bytes, sizeof secret.bytes);
    if (call->command.shard > 0) {
        secrets_find(turn_lock_above(turn), call->subject, &secret);
        turn_unlock_above(turn);
    }
    control_put(turn_control(turn), TABLE_SECRETS, call->subject, secret_slice(&secret),
                turn->context.undo);
    return api_call_next_shard_or(call, next_no_content());
}

void rotate_secret(const struct http_request *request)
{
    api_call_change(api_call_new(request), decide_rotate, NULL);
}
