/* folder.h - a temporary folder for one test, which runs inside it. */
#pragma once

#include "base/buffer.h"

#define STORE "onsale.db"
#define WAL STORE "-wal"

/* cmocka fixtures. The state is STORE, which does not exist yet. */
int folder_enter(void **state);
int folder_leave(void **state);

#define IN_FOLDER(name) cmocka_unit_test_setup_teardown(name, folder_enter, folder_leave)

/* The caller frees the bytes. */
struct buffer file_read(const char *path);
void file_write(const char *path, struct slice bytes);

/* Runs SQL on STORE behind the journal's back. */
void store_run(const char *sql);

/* Serves STORE in another process, which appends `count` samples to it and dies by SIGKILL. */
void store_crash_after(size_t count);
