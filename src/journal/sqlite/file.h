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
