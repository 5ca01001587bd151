/* tokens_provider.h - an identity provider with one Ed25519 key. */
#pragma once

#include "gate/keyring.h"

/* A keyring that has its key. Call it once. */
struct keyring *provider_start(void);

/* The caller frees the token. */
struct buffer provider_sign(struct slice claims);
