/* A table's only row lies at the very end of its root page, and a blob is stored as it is:
 * https://www.sqlite.org/fileformat2.html#b_tree_pages. */
#include "journal/sqlite/marker.h"

#include <endian.h>
#include <string.h>

#define SIGNATURE "onsale:m"

/* The numbers are little-endian. */
struct stored_marker {
    char signature[sizeof SIGNATURE - 1];
    uint64_t state, last_entry, generation, inode;
};

static const char tables_sql[] =
    "CREATE TABLE IF NOT EXISTS marker (bytes BLOB NOT NULL);"
    "CREATE TABLE IF NOT EXISTS generation (number INTEGER NOT NULL);"
    "DELETE FROM marker; DELETE FROM generation;"
    "INSERT INTO marker VALUES (CAST('" SIGNATURE "' || zeroblob(32) AS BLOB));"
    "INSERT INTO generation VALUES (0)";

static const char page_end_sql[] = "SELECT coalesce(max(rootpage * page_size), 0)"
                                   " FROM sqlite_schema, pragma_page_size WHERE name = 'marker'";

/* SQLite's own descriptor is used, because closing another would drop this process's locks. */
static sqlite3_file *main_file(sqlite3 *db)
{
    sqlite3_file *file = NULL;
    sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    return file;
}

bool sqlite_marker_read(sqlite3 *db, struct marker *marker, struct error *err)
{
    struct stored_marker stored = {0};
    int64_t page_end = 0;
    *marker = (struct marker){0};
    if (!sqlite_ask(db, page_end_sql, &page_end, err))
        return false;
    if (page_end <= 0)
        return true;

    sqlite3_file *file = main_file(db);
    int64_t start = page_end - (int64_t)sizeof stored;
    int code = file->pMethods->xRead(file, &stored, sizeof stored, start);
    if (code != SQLITE_OK && code != SQLITE_IOERR_SHORT_READ)
        return error_set(err, "cannot read its marker: %s", sqlite3_errstr(code));
    if (memcmp(stored.signature, SIGNATURE, sizeof stored.signature) != 0)
        return true;
    *marker = (struct marker){le64toh(stored.state), le64toh(stored.last_entry),
                              le64toh(stored.generation), le64toh(stored.inode), start};
    return true;
}

bool sqlite_marker_add(sqlite3 *db, struct marker *marker, struct error *err)
{
    if (!sqlite_marker_read(db, marker, err))
        return false;
    if (marker->offset != 0)
        return true;
    return sqlite_transact(db, tables_sql, err) && sqlite_run(db, "PRAGMA wal_checkpoint", err) &&
           sqlite_marker_read(db, marker, err);
}

bool sqlite_marker_write(sqlite3 *db, const struct marker *marker, struct error *err)
{
    if (marker->offset == 0)
        return error_set(err, "it has no marker");
    struct stored_marker stored = {
        .state = htole64(marker->state),
        .last_entry = htole64(marker->last_entry),
        .generation = htole64(marker->generation),
        .inode = htole64(marker->inode),
    };
    memcpy(stored.signature, SIGNATURE, sizeof stored.signature);
    sqlite3_file *file = main_file(db);
    int code = file->pMethods->xWrite(file, &stored, sizeof stored, marker->offset);
    return code == SQLITE_OK || error_set(err, "cannot write its marker: %s", sqlite3_errstr(code));
}

bool sqlite_marker_save(sqlite3 *db, struct marker marker, struct error *err)
{
    struct marker former;
    if (!sqlite_marker_read(db, &former, err))
        return false;
    marker.offset = former.offset;
    if (!sqlite_marker_write(db, &marker, err))
        return false;
    sqlite3_file *file = main_file(db);
    int code = file->pMethods->xSync(file, SQLITE_SYNC_NORMAL | SQLITE_SYNC_DATAONLY);
    return code == SQLITE_OK || error_set(err, "cannot sync its marker: %s", sqlite3_errstr(code));
}
