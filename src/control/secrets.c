#include "control/secrets.h"

bool secrets_find(const struct control *control, struct slice name, struct secret *secret)
{
    struct slice value = control_get(control, TABLE_SECRETS, name);
    if (value.size != sizeof secret->bytes)
        return false;
    slice_copy(value, secret->bytes);
    return true;
}

struct secret secrets_need(struct control *control, struct slice name, struct rng *rng,
                           struct undo *undo)
{
    struct secret secret;
    if (!secrets_find(control, name, &secret)) {
        rng_fill(rng, secret.bytes, sizeof secret.bytes);
        control_put(control, TABLE_SECRETS, name, secret_slice(&secret), undo);
    }
    return secret;
}
