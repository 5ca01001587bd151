/* history.c - whether a journal's files have all that was ever confirmed from them. */
#include "journal/sqlite/file.h"

#include "base/buffer.h"

#include <inttypes.h>

/* A head that is behind its entries is damage, which reading them names. */
static const char last_entry_sql[] =
    "SELECT max(number, (SELECT coalesce(max(number), 0) FROM entries)) FROM head";

struct identity {
    int64_t id;
    int64_t last_entry;
    struct marker marker;
};

static bool identify(sqlite3 *db, struct identity *identity)
{
    struct error ignored;
    return sqlite_marker_read(db, &identity->marker, &ignored) &&
           sqlite_ask(db, "SELECT id FROM head", &identity->id, &ignored) &&
           sqlite_ask(db, "SELECT number FROM head", &identity->last_entry, &ignored);
}

/* SQLite looks for no WAL beside an immutable file. False if the file cannot be read by itself, as
 * after a crash in the middle of a checkpoint. */
static bool identify_main_file(const char *path, struct identity *identity)
{
    struct buffer uri = {0};
    buffer_add_text(&uri, "file:");
    for (; *path != '\0'; path++)
        buffer_add_format(&uri, "%%%02x", (unsigned char)*path);
    buffer_add_text(&uri, "?immutable=1");
    sqlite3 *db = NULL;
    bool is_known = sqlite3_open_v2(buffer_text(&uri), &db, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI,
                                    NULL) == SQLITE_OK &&
                    identify(db, identity);
    sqlite3_close(db);
    buffer_free(&uri);
    return is_known;
}

/* NULL if nothing is wrong. What cannot be read is left for the caller to find. */
static const char *fault_of_wal(const struct sqlite_file *file)
{
    struct identity alone;
    struct identity with_wal;
    if (!identify_main_file(file->path, &alone) || !identify(file->db, &with_wal))
        return NULL;
    if (with_wal.id != alone.id)
        return "belongs to another journal";
    if (alone.marker.state == MARKER_BACKUP && with_wal.last_entry > alone.last_entry)
        return "belongs to the file that this backup has replaced";
    return with_wal.last_entry < alone.last_entry ? "is older than the journal" : NULL;
}

bool sqlite_history_check_wal(const struct sqlite_file *file, struct error *err)
{
    /* The main file is read without a lock, so a live server's checkpoint can spoil one look. */
    const char *fault = fault_of_wal(file);
    if (fault != NULL)
        fault = fault_of_wal(file);
    return fault == NULL || error_set(err, "%s-wal %s; move it away", file->path, fault);
}

/* A killed server's file is whole without a WAL if some program has checkpointed it in place. */
static bool judge_without_wal(struct sqlite_file *file, const struct marker *marker,
                              struct error *err)
{
    int64_t generation = 0;
    if (!sqlite_ask(file->db, "SELECT number FROM generation", &generation, err))
        return false;
    if ((uint64_t)generation < marker->generation || file->inode != marker->inode)
        error_set(&file->loss,
                  "it may lack entries after %" PRIu64 ": it was in use, and its -wal file was "
                  "deleted, emptied or not copied with it",
                  file->last_entry);
    return true;
}

bool sqlite_history_judge(struct sqlite_file *file, bool wal_was_empty, struct error *err)
{
    /* In this order, a live server cannot put the marker ahead of the last entry. */
    struct marker marker;
    int64_t last_entry = 0;
    if (!sqlite_marker_read(file->db, &marker, err))
        return false;
    if (!sqlite_ask(file->db, last_entry_sql, &last_entry, err))
        return error_set(err, "it is damaged: %s", err->message);
    file->last_entry = (uint64_t)last_entry;
    file->is_backup = marker.state == MARKER_BACKUP;

    if (file->is_backup)
        error_set(&file->loss, "it is a backup, and lacks whatever came after entry %" PRIu64,
                  file->last_entry);
    else if (file->last_entry < marker.last_entry)
        error_set(&file->loss,
                  "it lacks entries %" PRIu64 " to %" PRIu64 ": its -wal file was deleted, cut "
                  "short or not copied with it",
                  file->last_entry + 1, marker.last_entry);
    else if (marker.state == MARKER_SERVING && wal_was_empty)
        return judge_without_wal(file, &marker, err);
    return true;
}
