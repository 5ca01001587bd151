/* sqlite.c - the journal in one SQLite file, which one process serves. */
#include "base/clock.h"
#include "base/memory.h"
#include "journal/sqlite_file.h"
#include "journal/store.h"

#include <stdlib.h>

enum statement {
    BEGIN,
    COMMIT,
    ROLLBACK,
    GET_HEAD,
    GET_ROWS,
    GET_STREAM,
    SWAP_HEAD,
    ADD_ROW,
    DROP_ROW,
    STATEMENTS
};

static const char *const statement_sql[STATEMENTS] = {
    [BEGIN] = "BEGIN",
    [COMMIT] = "COMMIT",
    [ROLLBACK] = "ROLLBACK",
    [GET_HEAD] = "SELECT number, checksum FROM head",
    [GET_ROWS] = "SELECT number, stream, frame FROM entries WHERE number > ? ORDER BY number",
    [GET_STREAM] =
        "SELECT number, stream, frame FROM entries WHERE number > ? AND stream = ? ORDER BY number",
    [DROP_ROW] = "DELETE FROM entries WHERE number = ? AND length(frame) = ?",
    [SWAP_HEAD] = "UPDATE head SET number = ?, checksum = ? WHERE number = ? AND checksum = ?",
    [ADD_ROW] = "INSERT INTO entries (number, stream, frame) VALUES (?, ?, ?)",
};

struct sqlite {
    struct store store;
    struct sqlite_file file;
    sqlite3_stmt *statements[STATEMENTS];
};

static void sqlite_close(struct store *store)
{
    struct sqlite *sqlite = (struct sqlite *)store;
    for (size_t i = 0; i < STATEMENTS; i++)
        sqlite3_finalize(sqlite->statements[i]);
    sqlite_file_close(&sqlite->file);
    free(sqlite);
}

static bool prepare(struct sqlite *sqlite, const char *path, struct error *err)
{
    for (size_t i = 0; i < STATEMENTS; i++)
        if (sqlite3_prepare_v2(sqlite->file.db, statement_sql[i], -1, &sqlite->statements[i],
                               NULL) != SQLITE_OK)
            return error_set(err, "journal %s is damaged: %s", path,
                             sqlite3_errmsg(sqlite->file.db));
    return true;
}

static struct store *sqlite_open(const char *path, enum journal_access access, struct error *err)
{
    struct sqlite *sqlite = memory_zeroed(sizeof *sqlite);
    if (!sqlite_file_open(&sqlite->file, path, access, err) || !prepare(sqlite, path, err)) {
        sqlite_close(&sqlite->store);
        return NULL;
    }
    sqlite->store = (struct store){.type = &sqlite_store, .id = sqlite->file.id};
    return &sqlite->store;
}

static int64_t sqlite_now_ms(struct store *store)
{
    (void)store;
    return clock_now_ms();
}

static void bind_word(sqlite3_stmt *statement, int place, uint64_t word)
{
    sqlite3_bind_int64(statement, place, (int64_t)word);
}

static uint64_t column_word(sqlite3_stmt *statement, int place)
{
    return (uint64_t)sqlite3_column_int64(statement, place);
}

static enum journal_read_result read_failure(struct sqlite *sqlite, struct error *err)
{
    int code = sqlite3_errcode(sqlite->file.db);
    sqlite_explain(sqlite->file.db, err);
    return code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_TOOBIG
               ? JOURNAL_READ_DAMAGED
               : JOURNAL_READ_FAILED;
}

static enum journal_read_result read_rows(struct sqlite *sqlite, sqlite3_stmt *rows, uint64_t after,
                                          size_t most_bytes, struct batch *batch, struct error *err)
{
    bind_word(rows, 1, after);
    do {
        int code = sqlite3_step(rows);
        if (code != SQLITE_ROW)
            return code == SQLITE_DONE ? JOURNAL_READ_END : read_failure(sqlite, err);
        size_t offset = batch->frames.size;
        const char *frame = sqlite3_column_blob(rows, 2);
        buffer_add(&batch->frames, (struct slice){frame, (size_t)sqlite3_column_bytes(rows, 2)});
        batch_end_row(batch, column_word(rows, 0), column_word(rows, 1), offset);
    } while (batch->frames.size < most_bytes);
    return JOURNAL_READ_MORE;
}

static enum journal_read_result sqlite_read(struct store *store, uint64_t after, size_t most_bytes,
                                            struct batch *batch, struct journal_head *head,
                                            struct error *err)
{
    struct sqlite *sqlite = (struct sqlite *)store;
    sqlite3_stmt *get_head = sqlite->statements[GET_HEAD];
    enum journal_read_result result = JOURNAL_READ_DAMAGED;

    /* Until it is reset, this statement keeps both queries in one read transaction. */
    int code = sqlite3_step(get_head);
    if (code == SQLITE_ROW) {
        *head = (struct journal_head){column_word(get_head, 0), column_word(get_head, 1)};
        result = read_rows(sqlite, sqlite->statements[GET_ROWS], after, most_bytes, batch, err);
    } else if (code == SQLITE_DONE) {
        error_set(err, "the journal's head is missing");
    } else {
        result = read_failure(sqlite, err);
    }
    sqlite3_reset(sqlite->statements[GET_ROWS]);
    sqlite3_reset(get_head);
    return result;
}

static enum journal_read_result sqlite_read_stream(struct store *store, uint32_t stream,
                                                   uint64_t after, size_t most_bytes,
                                                   struct batch *batch, struct error *err)
{
    struct sqlite *sqlite = (struct sqlite *)store;
    sqlite3_stmt *rows = sqlite->statements[GET_STREAM];
    bind_word(rows, 2, stream);
    enum journal_read_result result = read_rows(sqlite, rows, after, most_bytes, batch, err);
    sqlite3_reset(rows);
    return result;
}

static bool execute(struct sqlite *sqlite, enum statement which, struct error *err)
{
    bool done = sqlite3_step(sqlite->statements[which]) == SQLITE_DONE ||
                sqlite_explain(sqlite->file.db, err);
    sqlite3_reset(sqlite->statements[which]);
    return done;
}

static bool add_rows(struct sqlite *sqlite, const struct batch *batch, struct error *err)
{
    sqlite3_stmt *add = sqlite->statements[ADD_ROW];
    for (size_t i = 0; i < batch_count(batch); i++) {
        struct row row = batch_row(batch, i);
        bind_word(add, 1, row.number);
        bind_word(add, 2, row.stream);
        sqlite3_bind_blob64(add, 3, batch_frame(batch, row).data, row.size, SQLITE_STATIC);
        if (!execute(sqlite, ADD_ROW, err))
            return false;
    }
    return true;
}

static bool begin(struct sqlite *sqlite, struct error *err)
{
    if (!sqlite_file_is_in_place(&sqlite->file))
        return error_set(err, "the journal's file or its WAL has been moved or deleted");
    return execute(sqlite, BEGIN, err);
}

/* Runs a statement that changes one row if the journal is as the caller thinks. */
static enum journal_append_result change_one(struct sqlite *sqlite, enum statement which,
                                             struct error *err)
{
    if (!execute(sqlite, which, err))
        return JOURNAL_UNKNOWN;
    return sqlite3_changes(sqlite->file.db) == 1 ? JOURNAL_APPENDED : JOURNAL_CONFLICT;
}

/* Adds the rows and commits, if all has gone well so far. */
static enum journal_append_result finish(struct sqlite *sqlite, enum journal_append_result so_far,
                                         const struct batch *batch, struct error *err)
{
    if (so_far == JOURNAL_APPENDED &&
        !(add_rows(sqlite, batch, err) && execute(sqlite, COMMIT, err)))
        so_far = JOURNAL_UNKNOWN;

    /* SQLite rolls back by itself after some failures, and not after others. */
    struct error ignored;
    if (sqlite3_get_autocommit(sqlite->file.db) == 0)
        execute(sqlite, ROLLBACK, &ignored);
    return so_far;
}

static enum journal_append_result sqlite_append(struct store *store, struct journal_head from,
                                                struct journal_head to, const struct batch *batch,
                                                struct error *err)
{
    struct sqlite *sqlite = (struct sqlite *)store;
    sqlite3_stmt *swap = sqlite->statements[SWAP_HEAD];
    bind_word(swap, 1, to.number);
    bind_word(swap, 2, to.checksum);
    bind_word(swap, 3, from.number);
    bind_word(swap, 4, from.checksum);
    return begin(sqlite, err) ? finish(sqlite, change_one(sqlite, SWAP_HEAD, err), batch, err)
                              : JOURNAL_UNKNOWN;
}

/* Deleting, unlike updating, merges the pages that it leaves nearly empty. */
static enum journal_append_result sqlite_replace(struct store *store, const struct batch *batch,
                                                 struct error *err)
{
    struct sqlite *sqlite = (struct sqlite *)store;
    enum journal_append_result result = begin(sqlite, err) ? JOURNAL_APPENDED : JOURNAL_UNKNOWN;
    for (size_t i = 0; i < batch_count(batch) && result == JOURNAL_APPENDED; i++) {
        bind_word(sqlite->statements[DROP_ROW], 1, batch_row(batch, i).number);
        bind_word(sqlite->statements[DROP_ROW], 2, batch_row(batch, i).former_size);
        result = change_one(sqlite, DROP_ROW, err);
    }
    return finish(sqlite, result, batch, err);
}

static bool sqlite_forget(struct store *store)
{
    return sqlite_file_empty_wal(&((struct sqlite *)store)->file);
}

bool sqlite_retire(struct store *store, struct error *err)
{
    return sqlite_file_retire(&((struct sqlite *)store)->file, err);
}

const struct store_type sqlite_store = {
    .shared = false,
    .open = sqlite_open,
    .close = sqlite_close,
    .now_ms = sqlite_now_ms,
    .read = sqlite_read,
    .append = sqlite_append,
    .read_stream = sqlite_read_stream,
    .replace = sqlite_replace,
    .forget = sqlite_forget,
};
