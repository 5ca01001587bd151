/* secret.h - secrets come from the environment, where `ps` does not show them. */
#pragma once

#include <stdbool.h>

/* Each returns NULL after saying on stderr what is wrong and how to mend it. */
const char *secret_admin_token(void);
const char *secret_for_buyers(void);

/* An empty one counts as unset, as Compose files and unit files often leave it. */
bool secret_for_buyers_is_set(void);
