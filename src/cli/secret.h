/* secret.h - secrets come from the environment, where `ps` does not show them. */
#pragma once

/* Each returns NULL after saying on stderr what is wrong and how to mend it. */
const char *secret_admin_token(void);
const char *secret_for_buyers(void);
