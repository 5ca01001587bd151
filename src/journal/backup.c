#include "journal/backup.h"

#include "base/buffer.h"
#include "journal/sqlite_file.h"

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

static bool check_copy(const char *path, struct journal_head *head, struct error *err)
{
    struct journal *copy = journal_open(path, JOURNAL_READ, err);
    *head = (struct journal_head){0};
    bool sound = copy != NULL && journal_read_all(copy, head, NULL, NULL, err) &&
                 journal_check_index(copy, err);
    journal_close(copy);
    return sound;
}

static bool copy_under_name(sqlite3 *from, char *draft, const char *path, struct journal_head *head,
                            struct error *err)
{
    int file = mkstemp(draft);
    if (file < 0)
        return error_set(err, "cannot write beside %s: %s", path, strerror(errno));
    close(file);
    bool done =
        copy_pages(from, draft, err) && check_copy(draft, head, err) &&
        (link(draft, path) == 0 || error_set(err, "cannot name it %s: %s", path, strerror(errno)));
    unlink(draft);
    return done && sqlite_sync_folder(path, err);
}

bool journal_backup(const char *store, const char *path, struct journal_head *head,
                    struct error *err)
{
    if (strstr(store, "://") != NULL)
        return error_set(err, "only an SQLite journal can be copied; use the store's own backups");
    if (access(path, F_OK) == 0)
        return error_set(err, "%s is already there, and is left as it is", path);

    struct sqlite_file source;
    struct buffer draft = {0};
    buffer_add_format(&draft, "%s.part-XXXXXX", path);
    buffer_text(&draft);
    bool done = sqlite_file_open(&source, store, JOURNAL_READ, err) &&
                copy_under_name(source.db, draft.data, path, head, err);
    sqlite_file_close(&source);
    buffer_free(&draft);
    return done;
}
