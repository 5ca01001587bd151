/* The SQLite store when its files are sound: ownership, crashes and a failing disk. */
#include "conformance.h"
#include "folder.h"
#include "sample.h"

#include <errno.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int sync_count;
static bool syncs_fail;

static int sync_file(int file)
{
    sync_count++;
    errno = EIO;
    return syncs_fail ? -1 : (int)syscall(SYS_fdatasync, file);
}

/* These take the place of the C library's, for SQLite too. */
extern __typeof__(sync_file) fdatasync __attribute__((alias("sync_file")));
extern __typeof__(sync_file) fsync __attribute__((alias("sync_file")));

static size_t free_bytes;

static ssize_t write_until_full(int file, const void *bytes, size_t size, off_t offset)
{
    if (size > free_bytes) {
        errno = ENOSPC;
        return -1;
    }
    free_bytes -= size;
    return pwrite(file, bytes, size, offset);
}

static void limit_disk(size_t bytes)
{
    sqlite3_vfs *vfs = sqlite3_vfs_find(NULL);
    const char *call = vfs->xGetSystemCall(vfs, "pwrite64") != NULL ? "pwrite64" : "pwrite";
    free_bytes = bytes;
    assert_int_equal(vfs->xSetSystemCall(vfs, call, (sqlite3_syscall_ptr)write_until_full), 0);
}

static struct stat status_of(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status;
}

TEST(names_that_are_not_files_are_refused_without_their_passwords)
{
    const char *names[] = {"", ":memory:", "file:x?mode=memory", "mysql://a:hunter2@db/x"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        struct error err;
        assert_null(journal_open(names[i], JOURNAL_SERVE, &err));
        assert_says(err, "the path of");
        assert_null(strstr(err.message, "hunter2"));
    }
}

TEST(files_are_private_and_only_one_is_left)
{
    struct error err;
    assert_null(journal_open(STORE, JOURNAL_READ, &err));
    assert_says(err, "No such file");
    assert_int_equal(access(STORE, F_OK), -1);

    struct journal *journal = sample_open(STORE, JOURNAL_SERVE);
    struct journal_head head = {0};
    sample_append(journal, &head, 3);
    assert_int_equal(status_of(STORE).st_mode & 0777, 0600);
    assert_int_equal(status_of(WAL).st_mode & 0777, 0600);
    journal_close(journal);

    assert_int_equal(sample_count(STORE), 3);
    assert_int_equal(access(WAL, F_OK), -1);
    assert_int_equal(access(STORE "-shm", F_OK), -1);
}

TEST(an_empty_file_becomes_a_private_journal)
{
    file_write(STORE, SLICE(""));
    assert_int_equal(chmod(STORE, 0644), 0);
    store_crash_after(1);
    assert_int_equal(status_of(STORE).st_mode & 0777, 0600);
    assert_int_equal(status_of(WAL).st_mode & 0777, 0600);
    assert_int_equal(sample_count(STORE), 1);
}

TEST(only_one_may_serve_by_whatever_name)
{
    struct journal *journal = sample_open(STORE, JOURNAL_SERVE);
    struct journal_head head = {0};
    struct error err;
    assert_int_equal(symlink(STORE, "link.db"), 0);
    for (int i = 0; i < 2; i++) {
        assert_null(journal_open(i == 0 ? STORE : "link.db", JOURNAL_SERVE, &err));
        assert_says(err, "already serving");
        sample_append(journal, &head, 1);
        assert_int_equal(sample_count(STORE), head.number);
    }
    journal_close(journal);
    journal_close(sample_open("link.db", JOURNAL_SERVE));
}

TEST(a_killed_server_loses_nothing_and_a_reader_changes_nothing)
{
    store_crash_after(5);
    struct buffer before = file_read(WAL);
    assert_int_equal(sample_count(STORE), 5);
    struct buffer after = file_read(WAL);
    assert_true(slice_equal(buffer_slice(&before), buffer_slice(&after)));

    store_crash_after(150); /* Enough to start the WAL again, over its old frames. */
    assert_int_equal(sample_count(STORE), 155);
    buffer_free(&before);
    buffer_free(&after);
}

struct busy_server {
    struct journal *journal;
    struct journal_head head;
};

static bool append_meanwhile(void *context, const struct journal_entry *entry, struct error *err)
{
    struct busy_server *server = context;
    if (entry->head.number == 1)
        sample_append(server->journal, &server->head, 200);
    return sample_check(NULL, entry, err);
}

TEST(a_slow_reader_does_not_make_the_wal_grow)
{
    struct busy_server server = {.journal = sample_open(STORE, JOURNAL_SERVE)};
    struct journal *reader = sample_open(STORE, JOURNAL_READ);
    struct journal_head place = {0};
    struct error err;
    sample_append(server.journal, &server.head, 2);
    assert_true(journal_read_all(reader, &place, append_meanwhile, &server, &err));
    assert_in_range(status_of(WAL).st_size, 1, 5 * 1024 * 1024);
    journal_close(reader);
    journal_close(server.journal);
}

TEST(every_append_is_synced_and_a_failed_sync_is_unknown)
{
    struct journal *journal = sample_open(STORE, JOURNAL_SERVE);
    struct journal_head head = {0};
    struct error err;
    sample_append(journal, &head, 1);
    sync_count = 0;
    sample_append(journal, &head, 4);
    assert_int_equal(sync_count, 4);

    for (size_t count = 8; count > 0; count--) {
        syncs_fail = true;
        enum journal_append_result result = sample_try(journal, &head, count, &err);
        syncs_fail = false;
        assert_int_equal(result, JOURNAL_UNKNOWN);
        assert_says(err, "entry 6: disk I/O error");
        assert_int_equal(sample_count(STORE), 5);
    }
    sample_append(journal, &head, 1);
    assert_int_equal(sample_count(STORE), 6);
    journal_close(journal);
}

TEST(a_full_disk_writes_all_or_nothing_and_then_recovers)
{
    struct journal *journal = sample_open(STORE, JOURNAL_SERVE);
    struct journal_head head = {0};
    struct error err;
    for (size_t bytes = 0; bytes < 100000; bytes += 11000) {
        limit_disk(bytes);
        enum journal_append_result result = sample_try(journal, &head, 12, &err);
        limit_disk(SIZE_MAX);
        assert_int_equal(result, JOURNAL_UNKNOWN);
        assert_says(err, "full");
        assert_int_equal(sample_count(STORE), head.number);
        sample_append(journal, &head, 1);
    }
    journal_close(journal);
    assert_int_equal(sample_count(STORE), 10);
}

TEST(a_creation_that_failed_can_be_tried_again)
{
    struct error err;
    for (size_t bytes = 0; bytes < 60000; bytes += 8000) {
        limit_disk(bytes);
        struct journal *journal = journal_open(STORE, JOURNAL_SERVE, &err);
        limit_disk(SIZE_MAX);
        assert_null(journal);
        journal_close(sample_open(STORE, JOURNAL_SERVE));
        assert_int_equal(unlink(STORE), 0);
    }
}

TEST(nothing_is_confirmed_into_a_file_that_has_gone)
{
    struct journal *journal = sample_open(STORE, JOURNAL_SERVE);
    struct journal_head head = {0};
    struct error err;
    assert_int_equal(rename(STORE, "moved.db"), 0);
    assert_int_equal(sample_try(journal, &head, 1, &err), JOURNAL_UNKNOWN);
    assert_says(err, "moved or deleted");
    assert_int_equal(rename("moved.db", STORE), 0);
    sample_append(journal, &head, 1);

    assert_int_equal(unlink(WAL), 0);
    assert_int_equal(sample_try(journal, &head, 1, &err), JOURNAL_UNKNOWN);
    journal_close(journal);
    assert_int_equal(sample_count(STORE), 1);
}

static bool count_if_of_stream(void *context, const struct journal_entry *entry, struct error *err)
{
    (void)err;
    uint64_t *count = context;
    assert_int_equal(entry->head.number, ++*count * 100);
    return true;
}

TEST(a_stream_is_whole_whether_or_not_its_entries_have_been_filed)
{
    struct journal *journal = sample_open(STORE, JOURNAL_SERVE);
    struct journal *reader = sample_open(STORE, JOURNAL_READ);
    struct journal_head head = {0};
    struct error err;
    static struct journal_entry entries[10000];
    for (uint32_t i = 0; i < 10000; i++)
        entries[i] = (struct journal_entry){.stream = (i + 1) % 100, .body = SLICE("x")};
    while (head.number < 70000) {
        assert_int_equal(journal_append(journal, &head, entries, 10000, &err), JOURNAL_APPENDED);
        uint64_t after = 0;
        uint64_t count = 0;
        while (journal_read_stream(reader, 0, &after, 1000, count_if_of_stream, &count, &err) ==
               JOURNAL_READ_MORE)
            continue;
        assert_int_equal(count, head.number / 100);
    }
    journal_close(reader);
    journal_close(journal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(names_that_are_not_files_are_refused_without_their_passwords),
        IN_FOLDER(files_are_private_and_only_one_is_left),
        IN_FOLDER(an_empty_file_becomes_a_private_journal),
        IN_FOLDER(only_one_may_serve_by_whatever_name),
        IN_FOLDER(a_killed_server_loses_nothing_and_a_reader_changes_nothing),
        IN_FOLDER(a_stream_is_whole_whether_or_not_its_entries_have_been_filed),
        IN_FOLDER(a_slow_reader_does_not_make_the_wal_grow),
        IN_FOLDER(every_append_is_synced_and_a_failed_sync_is_unknown),
        IN_FOLDER(a_full_disk_writes_all_or_nothing_and_then_recovers),
        IN_FOLDER(a_creation_that_failed_can_be_tried_again),
        IN_FOLDER(nothing_is_confirmed_into_a_file_that_has_gone),
    };
    return conformance_run(folder_enter, folder_leave) + cmocka_run_group_tests(tests, NULL, NULL);
}
