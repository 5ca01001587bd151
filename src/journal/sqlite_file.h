/* sqlite_file.h - opening, making and claiming the SQLite file of a journal. */
#pragma once

#include "journal/journal.h"

#include <sqlite3.h>

struct sqlite_file {
    sqlite3 *db;
    int claim; /* The descriptor that a server keeps locked; -1 for a reader. */
    uint64_t id;
};

/* Close the file whether or not this succeeds. */
bool sqlite_file_open(struct sqlite_file *file, const char *path, enum journal_access access,
                      struct error *err);
void sqlite_file_close(struct sqlite_file *file);

/* Whether what a server writes would still be found at its path after a restart. */
bool sqlite_file_is_in_place(const struct sqlite_file *file);

/* Sets `err` to why the last call on `db` failed. Always false. */
bool sqlite_explain(sqlite3 *db, struct error *err);

/* Leaves nothing in the WAL, old frames included. False if a reader is in the way. */
bool sqlite_file_empty_wal(struct sqlite_file *file);

/* Makes the name of the file at `path` durable. */
bool sqlite_sync_folder(const char *path, struct error *err);

bool sqlite_file_retire(struct sqlite_file *file, struct error *err);
