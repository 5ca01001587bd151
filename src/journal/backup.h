/* backup.h - a copy of an SQLite journal, taken while it may be served. */
#pragma once

#include "journal/journal.h"

/* Copies the journal as it stands at one moment, checks every entry of the copy, and only then
 * gives it the name `path`, which must be free. Sets `head` to the copy's. */
bool journal_backup(const char *store, const char *path, struct journal_head *head,
                    struct error *err);
