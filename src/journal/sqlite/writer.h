/* writer.h - a server's checkpoints, and keeping the marker true around them. */
#pragma once

#include "journal/sqlite/marker.h"

/* Stays in place once it is started. Zeroed, it does nothing when it is stopped. */
struct sqlite_writer {
    sqlite3 *db;
    struct marker marker; /* Its offset is 0 until the file is marked as being served. */
    int wal_pages;
    bool owes_generation;
};

/* Writes nothing yet. */
void sqlite_writer_start(struct sqlite_writer *writer, sqlite3 *db, uint64_t inode,
                         uint64_t last_entry);

/* Marks the file as being served, durably, unless that is done. */
bool sqlite_writer_mark(struct sqlite_writer *writer, struct error *err);

/* Call these before each transaction, inside it, and after it has committed an append. */
bool sqlite_writer_prepare(struct sqlite_writer *writer, struct error *err);
bool sqlite_writer_join(struct sqlite_writer *writer, struct error *err);
void sqlite_writer_appended(struct sqlite_writer *writer, uint64_t last_entry, bool has_new_schema);

/* Leaves no entry in the WAL, old frames included. False if a reader is in the way. */
bool sqlite_writer_empty_wal(struct sqlite_writer *writer);

/* Marks the file as stopped and checkpoints it, before its connection is closed. */
void sqlite_writer_stop(struct sqlite_writer *writer);
