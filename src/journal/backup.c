/* backup.c - a copy of a journal in an SQLite file, taken while it may be served. */
#include "base/buffer.h"
#include "base/log.h"
#include "journal/sqlite/file.h"
#include "journal/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* One step copies all the pages in one read transaction, which no append can restart. */
static bool copy_pages(sqlite3 *from, const char *path, struct error *err)
{
    sqlite3 *to = NULL;
    sqlite3_backup *backup = NULL;
    if (sqlite3_open_v2(path, &to, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK)
        backup = sqlite3_backup_init(to, "main", from, "main");
    int step = backup != NULL ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(to);
    bool copied = sqlite3_backup_finish(backup) == SQLITE_OK && step == SQLITE_DONE;
    sqlite3_close(to);
    return copied || error_set(err, "cannot copy it: %s", sqlite3_errstr(step));
}

/* A backup's mark would replace the one that names the loss, and the copy would pass as good. */
static bool check_whole(const struct sqlite_file *source, struct error *err)
{
    return source->loss.message[0] == '\0' || source->is_backup ||
           error_set(err,
                     "no copy was made of %s: %s. Put that file back if you have it, or else run "
                     "`onsale resume --accept-loss` first",
                     source->path, source->loss.message);
}

static bool copy_file(const char *store, const char *path, struct error *err)
{
    struct sqlite_file source;
    bool copied = sqlite_file_open(&source, store, JOURNAL_READ, err) &&
                  check_whole(&source, err) && copy_pages(source.db, path, err);
    sqlite_file_close(&source);
    return copied;
}

static bool copy_entries(const char *store, const char *path, struct error *err)
{
    struct journal *source = journal_open(store, JOURNAL_READ, err);
    struct store *copy = source != NULL ? sqlite_create(path, journal_id(source), err) : NULL;
    bool copied = copy != NULL && journal_copy(source, copy, err);
    if (copied && journal_doubt(source) == DOUBT_HALTED)
        log_warning("the journal that was copied is halted because %s",
                    journal_halt_reason(source));
    if (copy != NULL)
        copy->type->close(copy);
    journal_close(source);
    return copied;
}

static bool mark_as_backup(const char *path, struct error *err)
{
    sqlite3 *db = NULL;
    struct marker former;
    bool marked = (sqlite3_open_v2(path, &db, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK ||
                   sqlite_explain(db, err)) &&
                  sqlite_marker_add(db, &former, err) &&
                  sqlite_marker_save(db, (struct marker){.state = MARKER_BACKUP}, err);
    sqlite3_close(db);
    return marked;
}

static bool check_copy(const char *path, struct journal_head *head, struct error *err)
{
    struct journal *copy = journal_open(path, JOURNAL_READ, err);
    *head = (struct journal_head){0};
    bool sound = copy != NULL && journal_read_all(copy, head, NULL, NULL, err) &&
                 journal_check_index(copy, err);
    journal_close(copy);
    return sound;
}

static bool copy_under_name(const char *store, char *draft, const char *path,
                            struct journal_head *head, struct error *err)
{
    const struct store_type *type = store_type_of(store, err);
    if (type == NULL)
        return false;
    int file = mkstemp(draft);
    if (file < 0)
        return error_set(err, "cannot write beside %s: %s", path, strerror(errno));
    close(file);
    bool done =
        (type->shared ? copy_entries : copy_file)(store, draft, err) &&
        mark_as_backup(draft, err) && check_copy(draft, head, err) &&
        (link(draft, path) == 0 || error_set(err, "cannot name it %s: %s", path, strerror(errno)));
    unlink(draft);
    return done && sqlite_sync_folder(path, err);
}

bool journal_backup(const char *store, const char *path, struct journal_head *head,
                    struct error *err)
{
    if (strstr(path, "://") != NULL)
        return error_set(err, "the copy must be the path of a file");
    if (access(path, F_OK) == 0)
        return error_set(err, "%s is already there, and is left as it is", path);

    struct buffer draft = {0};
    buffer_add_format(&draft, "%s.part-XXXXXX", path);
    buffer_text(&draft);
    bool done = copy_under_name(store, draft.data, path, head, err);
    buffer_free(&draft);
    return done;
}
