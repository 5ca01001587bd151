/* file.h - opening, making and locking the SQLite file of a journal. */
#pragma once

#include "journal/journal.h"
#include "journal/sqlite/writer.h"

struct sqlite_file {
    sqlite3 *db;
    const char *path; /* Whole, and with no links. It is the connection's. */
    int lock;         /* The descriptor that a server keeps locked; -1 for a reader. */
    uint64_t id;
    uint64_t inode;
    uint64_t last_entry;         /* When it was opened. */
    struct error loss;           /* Why it may lack entries, or empty. Such a file is only read. */
    bool is_backup;              /* Whether that is why. */
    struct sqlite_writer writer; /* Only a server's is started. */
};

/* Close the file whether or not this succeeds. It stays in place until then. */
bool sqlite_file_open(struct sqlite_file *file, const char *path, enum journal_access access,
                      struct error *err);
void sqlite_file_close(struct sqlite_file *file);

/* Whether what a server writes would still be found at its path after a restart. */
bool sqlite_file_is_in_place(const struct sqlite_file *file);

/* Makes the name of the file at `path` durable. */
bool sqlite_sync_folder(const char *path, struct error *err);

/* history.c. False if the WAL is older than the main file, or is another file's. SQLite would lay
 * its pages over the file's all the same. */
bool sqlite_history_check_wal(const struct sqlite_file *file, struct error *err);

/* Sets the file's `last_entry`, and its `loss` if entries may be missing. `wal_was_empty` is from
 * before SQLite opened the file, and is also true if there was no WAL. Changes nothing on disk. */
bool sqlite_history_judge(struct sqlite_file *file, bool wal_was_empty, struct error *err);

/* wal.c. False if SQLite would drop a commit that is known to have been synced. True if there is no
 * such file. Changes nothing, and can run beside a server. */
bool sqlite_wal_check(const char *path, struct error *err);
