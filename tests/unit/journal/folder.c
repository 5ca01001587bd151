#include "folder.h"

#include "sample.h"

#include <glob.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[64];

int folder_enter(void **state)
{
    snprintf(folder, sizeof folder, "/tmp/onsale-journal-XXXXXX");
    *state = STORE;
    return mkdtemp(folder) == NULL ? -1 : chdir(folder);
}

int folder_leave(void **state)
{
    (void)state;
    glob_t files = {0};
    glob("*", 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        unlink(files.gl_pathv[i]);
    globfree(&files);
    return chdir("/") == 0 ? rmdir(folder) : -1;
}

struct buffer file_read(const char *path)
{
    struct buffer bytes = {0};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    while (!feof(file) && !ferror(file))
        bytes.size += fread(buffer_room(&bytes, BUFSIZ), 1, BUFSIZ, file);
    fclose(file);
    return bytes;
}

void file_write(const char *path, struct slice bytes)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes.data, 1, bytes.size, file), bytes.size);
    fclose(file);
}

void store_run(const char *sql)
{
    sqlite3 *db = NULL;
    assert_int_equal(sqlite3_open(STORE, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

void store_crash_after(size_t count)
{
    pid_t child = fork();
    if (child == 0) {
        struct error err;
        struct journal_head head = {0};
        struct journal *journal = journal_open(STORE, JOURNAL_SERVE, &err);
        if (journal == NULL || !journal_read_all(journal, &head, sample_check, NULL, &err))
            _exit(1);
        for (size_t i = 0; i < count; i++)
            if (sample_try(journal, &head, 1, &err) != JOURNAL_APPENDED)
                _exit(1);
        raise(SIGKILL);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
}
