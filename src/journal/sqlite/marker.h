/* marker.h - what a journal's main file knows about the entries that are only in its WAL.
 *
 * Whatever SQL writes goes to the WAL, and is lost with it. So the marker is written straight into
 * the main file, over the one blob of a table that no statement changes. */
#pragma once

#include "journal/sqlite/query.h"

enum marker_state { MARKER_STOPPED, MARKER_SERVING, MARKER_BACKUP };

/* Zeroed, it says nothing of any entry. */
struct marker {
    uint64_t state;
    uint64_t last_entry; /* Has been confirmed. After a power cut, later ones may have been too. */

    /* Only while serving. The table `generation` reaches this number in the WAL, and the number is
     * raised before each checkpoint, so the main file by itself is always behind it. */
    uint64_t generation;
    uint64_t inode;

    int64_t offset; /* Of its bytes in the main file, or 0 if there are none. Not stored. */
};

/* Gives a zeroed marker if the file has none. */
bool sqlite_marker_read(sqlite3 *db, struct marker *marker, struct error *err);

/* As sqlite_marker_read, but first gives the file a marker if it has none. It may still have none
 * afterwards, if a reader keeps the new tables from reaching the main file. */
bool sqlite_marker_add(sqlite3 *db, struct marker *marker, struct error *err);

/* Writes at the marker's own offset. Makes one system call, and does not sync. */
bool sqlite_marker_write(sqlite3 *db, const struct marker *marker, struct error *err);

/* Finds the marker, and replaces it durably. */
bool sqlite_marker_save(sqlite3 *db, struct marker marker, struct error *err);
