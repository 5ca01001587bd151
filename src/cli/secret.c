#include "cli/secret.h"

#include "cli/terminal.h"
#include "gate/token.h"

#include <ctype.h>
#include <stdlib.h>

static const char *long_secret(const char *name)
{
    const char *value = getenv(name);
    if (value != NULL && strlen(value) >= TOKEN_SECRET_BYTES_MIN)
        return value;
    terminal_fail("%s is %s; it needs %d bytes or more. Use the server's, or for a new server make "
                  "one with: export %s=$(openssl rand -hex 32)",
                  name, value == NULL ? "not set" : "too short", TOKEN_SECRET_BYTES_MIN, name);
    return NULL;
}

const char *secret_admin_token(void)
{
    const char *token = long_secret("ONSALE_ADMIN_TOKEN");
    for (const char *at = token; at != NULL && *at != '\0'; at++) {
        if (!isgraph((unsigned char)*at)) {
            terminal_fail("ONSALE_ADMIN_TOKEN is sent in a header, so it can have only visible "
                          "ASCII characters; look for a space or a line ending in it");
            return NULL;
        }
    }
    return token;
}

const char *secret_for_buyers(void)
{
    return long_secret("ONSALE_BUYER_SECRET");
}

bool secret_for_buyers_is_set(void)
{
    const char *value = getenv("ONSALE_BUYER_SECRET");
    return value != NULL && *value != '\0';
}
