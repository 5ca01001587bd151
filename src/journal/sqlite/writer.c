/* The marker must never make whole files look short, wherever a crash falls. So it names an entry
 * only after its commit, and says "serving" only while the WAL has something in it. */
#include "journal/sqlite/writer.h"

#include <inttypes.h>
#include <stdio.h>

/* The append that finds the WAL full pays for the checkpoint, so the WAL is short. */
enum { CHECKPOINT_PAGES = 512 };

static int note_wal_pages(void *writer, sqlite3 *db, const char *name, int pages)
{
    (void)db, (void)name;
    ((struct sqlite_writer *)writer)->wal_pages = pages;
    return SQLITE_OK;
}

void sqlite_writer_start(struct sqlite_writer *writer, sqlite3 *db, uint64_t inode,
                         uint64_t last_entry)
{
    *writer = (struct sqlite_writer){
        .db = db,
        .marker = {.state = MARKER_SERVING, .last_entry = last_entry, .inode = inode},
    };
    sqlite3_wal_hook(db, note_wal_pages, writer); /* This ends SQLite's own checkpoints. */
    sqlite3_db_config(db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
}

bool sqlite_writer_mark(struct sqlite_writer *writer, struct error *err)
{
    struct marker former;
    int64_t generation = 0;
    if (writer->marker.offset != 0)
        return true;
    if (!sqlite_marker_add(writer->db, &former, err))
        return false;
    if (former.offset == 0)
        return true; /* Sales do not wait for the reader; the next append tries again. */
    if (!sqlite_transact(writer->db, "UPDATE generation SET number = number + 1", err) ||
        !sqlite_ask(writer->db, "SELECT number FROM generation", &generation, err))
        return false;
    writer->marker.generation = (uint64_t)generation;
    if (!sqlite_marker_save(writer->db, writer->marker, err))
        return false;
    writer->marker.offset = former.offset;
    return true;
}

/* Somebody's VACUUM may have moved it. */
static bool find_marker(struct sqlite_writer *writer, struct error *err)
{
    struct marker former;
    bool is_read = sqlite_marker_read(writer->db, &former, err);
    writer->marker.offset = former.offset;
    return is_read;
}

/* The checkpoint's own sync covers the marker. One that fails is tried again by the next append. */
static bool checkpoint(struct sqlite_writer *writer, struct error *err)
{
    if (writer->marker.offset != 0) {
        writer->marker.generation++;
        writer->owes_generation = true;
        if (!find_marker(writer, err) || !sqlite_marker_write(writer->db, &writer->marker, err))
            return false;
    }
    sqlite3_wal_checkpoint(writer->db, "main");
    return true;
}

bool sqlite_writer_prepare(struct sqlite_writer *writer, struct error *err)
{
    return sqlite_writer_mark(writer, err) &&
           (writer->wal_pages < CHECKPOINT_PAGES || checkpoint(writer, err));
}

bool sqlite_writer_join(struct sqlite_writer *writer, struct error *err)
{
    char sql[64];
    if (!writer->owes_generation)
        return true;
    (void)snprintf(sql, sizeof sql, "UPDATE generation SET number = %" PRIu64,
                   writer->marker.generation);
    return sqlite_run(writer->db, sql, err);
}

/* The commit stands even if the marker cannot be written: the generation still tells a lost WAL. */
void sqlite_writer_appended(struct sqlite_writer *writer, uint64_t last_entry, bool has_new_schema)
{
    struct error ignored;
    writer->owes_generation = false;
    writer->marker.last_entry = last_entry;
    if (has_new_schema && writer->marker.offset != 0)
        find_marker(writer, &ignored);
    sqlite_marker_write(writer->db, &writer->marker, &ignored);
}

/* The marker keeps the last entry, which still tells a lost WAL if no checkpoint follows. */
static bool unmark(struct sqlite_writer *writer)
{
    struct error ignored;
    struct marker marker;
    writer->marker.offset = 0;
    if (!sqlite_marker_read(writer->db, &marker, &ignored))
        return false;
    if (marker.state == MARKER_STOPPED)
        return true;
    marker = (struct marker){.state = MARKER_STOPPED, .last_entry = writer->marker.last_entry};
    return sqlite_marker_save(writer->db, marker, &ignored);
}

bool sqlite_writer_empty_wal(struct sqlite_writer *writer)
{
    /* The office is not to wait for a reader. */
    sqlite3_busy_timeout(writer->db, 0);
    bool is_empty =
        unmark(writer) && sqlite3_wal_checkpoint_v2(writer->db, "main", SQLITE_CHECKPOINT_TRUNCATE,
                                                    NULL, NULL) == SQLITE_OK;
    sqlite3_busy_timeout(writer->db, SQLITE_WAIT_MS);
    struct error ignored; /* The next append tries again. */
    sqlite_writer_mark(writer, &ignored);
    return is_empty;
}

void sqlite_writer_stop(struct sqlite_writer *writer)
{
    if (writer->db == NULL)
        return;
    /* Closing checkpoints only if no reader is connected. A file that is still marked keeps its
     * WAL, as after a crash. */
    if (unmark(writer))
        sqlite3_wal_checkpoint(writer->db, "main");
    else
        sqlite3_db_config(writer->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
}
