#include "journal/store.h"

static struct store *not_built(const char *address, enum journal_access access, struct error *err)
{
    (void)address, (void)access;
    error_set(err, "this store is not built yet");
    return NULL;
}

const struct store_type postgres_store = {.shared = true, .open = not_built};
