#include "journal/sqlite/file.h"

#include "base/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define APPLICATION_ID 1869509484 /* "onsl" */
#define FORMAT_VERSION 1
#define DIGITS(number) #number
#define TEXT(number) DIGITS(number)

enum { OWNER_ONLY = 0600 };

/* This runs before the switch to WAL, so that the main file by itself is known for a journal. */
static const char create_sql[] =
    "CREATE TABLE head (id INTEGER NOT NULL, number INTEGER NOT NULL, checksum INTEGER NOT NULL);"
    "CREATE TABLE entries (number INTEGER PRIMARY KEY, stream INTEGER NOT NULL,"
    " frame BLOB NOT NULL);"
    "CREATE TABLE streams (stream INTEGER, number INTEGER, PRIMARY KEY (stream, number))"
    " WITHOUT ROWID;"
    "CREATE TABLE filed (number INTEGER NOT NULL);"
    "INSERT INTO filed VALUES (0);"
    "INSERT INTO head VALUES (random(), 0, 0);"
    "PRAGMA application_id = " TEXT(APPLICATION_ID) ";"
                                                    "PRAGMA user_version = " TEXT(
                                                        FORMAT_VERSION) ";";

/* Pages are written once and read once, so a cache that fits the processor's own is the fastest. */
static const char connection_sql[] = "PRAGMA synchronous = FULL;"
                                     "PRAGMA cell_size_check = ON;"
                                     "PRAGMA cache_size = -512;";

/* The WAL is overwritten in place, which syncs faster than a file that grows, and is cut back only
 * after a surge. */
static const char serve_sql[] = "PRAGMA journal_size_limit = 16777216;"
                                "PRAGMA cache_spill = OFF;"
                                "PRAGMA temp_store = MEMORY;"
                                "PRAGMA secure_delete = ON;";

/* -1 if there is no such file. */
static int64_t file_bytes(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

/* Where SQLite will look for the WAL: beside the file that any links lead to. */
static const char *wal_path(struct buffer *room, const char *path)
{
    char *real = realpath(path, NULL);
    buffer_add_format(room, "%s-wal", real != NULL ? real : path);
    free(real);
    return buffer_text(room);
}

/* Comes first because SQLite discards a WAL, or the part of one, that it cannot use. */
static bool check_files(const char *path, int64_t *wal_bytes, struct error *err)
{
    struct buffer room = {0};
    const char *wal = wal_path(&room, path);
    *wal_bytes = file_bytes(wal);
    bool sound = *wal_bytes > 0 && file_bytes(path) <= 0
                     ? error_set(err, "it is missing or empty, yet %s holds part of it", wal)
                     : sqlite_wal_check(wal, err);
    buffer_free(&room);
    return sound;
}

bool sqlite_sync_folder(const char *path, struct error *err)
{
    int folder = open(dirname(strdupa(path)), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool synced = (folder >= 0 && fsync(folder) == 0) ||
                  error_set(err, "cannot sync its folder: %s", strerror(errno));
    if (folder >= 0)
        close(folder);
    return synced;
}

/* The first read undoes a creation that a crash cut short. The size is looked at again under the
 * write lock, which auto_vacuum takes, because two servers may start at once. */
static bool create_if_empty(sqlite3 *db, struct error *err)
{
    const char *path = sqlite3_db_filename(db, "main");
    if (!sqlite_run(db, "PRAGMA page_count", err))
        return false;
    if (file_bytes(path) != 0)
        return true;
    if (chmod(path, OWNER_ONLY) != 0)
        return error_set(err, "cannot make it private: %s", strerror(errno));
    return sqlite_run(db, "PRAGMA page_size = 8192; BEGIN; PRAGMA auto_vacuum = FULL", err) &&
           (file_bytes(path) != 0 || sqlite_run(db, create_sql, err)) &&
           sqlite_run(db, "COMMIT", err);
}

static bool check_format(sqlite3 *db, struct error *err)
{
    int64_t application = 0;
    int64_t version = 0;
    if (!sqlite_ask(db, "PRAGMA application_id", &application, err) ||
        !sqlite_ask(db, "PRAGMA user_version", &version, err))
        return false;
    if (application != APPLICATION_ID)
        return error_set(err, "it is not an onsale journal");
    if (version != FORMAT_VERSION)
        return error_set(err, "it has format version %" PRId64 ", which needs a newer onsale",
                         version);
    return true;
}

/* The lock is on the WAL, which lasts as long as any connection does. It cannot be on the main
 * file: closing a descriptor of that would drop the locks of this process's other connections. */
static bool lock(struct sqlite_file *file, struct error *err)
{
    file->lock = open(sqlite3_filename_wal(file->path), O_RDWR | O_CLOEXEC);
    if (file->lock < 0)
        return error_set(err, "cannot open its WAL: %s", strerror(errno));
    if (flock(file->lock, LOCK_EX | LOCK_NB) != 0) {
        int cause = errno;
        close(file->lock);
        file->lock = -1;
        return cause == EWOULDBLOCK ? error_set(err, "another process is already serving it")
                                    : error_set(err, "cannot lock it: %s", strerror(cause));
    }

    /* A server that was killed may have written a commit and not synced it. */
    if (fdatasync(file->lock) != 0)
        return error_set(err, "cannot sync its WAL: %s", strerror(errno));
    return sqlite_sync_folder(file->path, err);
}

static bool read_id(struct sqlite_file *file, struct error *err)
{
    int64_t id = 0;
    bool found = sqlite_ask(file->db, "SELECT id FROM head", &id, err);
    file->id = (uint64_t)id;
    return found;
}

static bool check_may_sell(const struct sqlite_file *file, struct error *err)
{
    int64_t moved = 0;
    if (!sqlite_ask(file->db, "SELECT count(*) FROM sqlite_schema WHERE name = 'moved'", &moved,
                    err))
        return false;
    if (moved != 0)
        return error_set(err,
                         "it has been moved to another store, and would sell the same stock again");
    return file->loss.message[0] == '\0' ||
           error_set(err,
                     "%s. What those entries sold would be sold again. Use the whole journal if "
                     "you have it, or else run `onsale resume --accept-loss --store %s`",
                     file->loss.message, file->path);
}

static bool start_serving(struct sqlite_file *file, bool wal_was_empty, struct error *err)
{
    if (sqlite3_db_readonly(file->db, "main") != 0)
        return error_set(err, "it is read-only");
    if (!create_if_empty(file->db, err) || !check_format(file->db, err) ||
        !sqlite_run(file->db, "PRAGMA journal_mode = WAL", err) || !read_id(file, err) ||
        !lock(file, err) || !sqlite_history_judge(file, wal_was_empty, err) ||
        !check_may_sell(file, err))
        return false;
    sqlite_writer_start(&file->writer, file->db, file->inode, file->last_entry);
    return sqlite_run(file->db, serve_sql, err);
}

static bool start_reading(struct sqlite_file *file, bool wal_was_empty, struct error *err)
{
    return sqlite_run(file->db, "PRAGMA query_only = ON", err) && check_format(file->db, err) &&
           read_id(file, err) && sqlite_history_judge(file, wal_was_empty, err);
}

/* Once anyone has asked for a file's times, Linux renews them at the very next write, which costs a
 * write of the inode too. So an append asks with statx, and only for what it needs. */
static uint64_t inode_at(const char *path)
{
    struct statx status;
    return statx(AT_FDCWD, path, 0, STATX_INO, &status) == 0 ? status.stx_ino : 0;
}

static bool open_file(struct sqlite_file *file, const char *path, enum journal_access access,
                      struct error *err)
{
    int64_t wal_bytes = -1;
    if (!check_files(path, &wal_bytes, err))
        return false;

    /* Unlike open and close, mknod cannot drop another connection's locks. */
    if (access == JOURNAL_SERVE && mknod(path, S_IFREG | OWNER_ONLY, 0) != 0 && errno != EEXIST)
        return error_set(err, "%s", strerror(errno));

    /* Readers too ask to write, or SQLite would leave behind the empty WAL that it makes. A WAL
     * that was already there is left as it is by all but the journal's server. */
    if (sqlite3_open_v2(path, &file->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) !=
        SQLITE_OK)
        return sqlite_explain(file->db, err);
    sqlite3_db_config(file->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, wal_bytes >= 0, NULL);
    sqlite3_busy_timeout(file->db, SQLITE_WAIT_MS);
    file->path = sqlite3_db_filename(file->db, "main");
    file->inode = inode_at(file->path);

    bool wal_was_empty = wal_bytes <= 0;
    if (sqlite_run(file->db, connection_sql, err) &&
        (wal_was_empty || sqlite_history_check_wal(file, err)) &&
        (access == JOURNAL_SERVE ? start_serving : start_reading)(file, wal_was_empty, err))
        return true;
    if (sqlite3_errcode(file->db) == SQLITE_CORRUPT)
        error_set(err, "it is damaged, or cut short at byte %" PRId64 "%s", file_bytes(path),
                  wal_was_empty ? "" : ", or the -wal file beside it is older or not its own");
    return false;
}

bool sqlite_file_open(struct sqlite_file *file, const char *path, enum journal_access access,
                      struct error *err)
{
    *file = (struct sqlite_file){.lock = -1};

    /* SQLite gives these names meanings of its own, some of which keep nothing. */
    if (*path == '\0' || strcmp(path, ":memory:") == 0 ||
        slice_starts_with(slice_of(path), SLICE("file:")))
        return error_set(err, "the store must be the path of a file, such as onsale.db; "
                              "not empty, :memory: or a file: URI");
    return open_file(file, path, access, err) ||
           error_set(err, "cannot open journal %s: %s", file->path != NULL ? file->path : path,
                     err->message);
}

void sqlite_file_close(struct sqlite_file *file)
{
    sqlite_writer_stop(&file->writer);
    sqlite3_close(file->db);
    if (file->lock >= 0)
        close(file->lock);
}

bool sqlite_file_is_in_place(const struct sqlite_file *file)
{
    struct statx wal;
    return inode_at(file->path) == file->inode &&
           statx(file->lock, "", AT_EMPTY_PATH, STATX_NLINK, &wal) == 0 && wal.stx_nlink > 0;
}
