/* init.c - making a journal that nodes share. */
#include "base/check.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "journal/journal.h"

#include <stdlib.h>

int init_main(int argc, char **argv)
{
    const char *store = NULL;
    const char *from = NULL;
    const struct option_row rows[] = {
        {"store", "URL", "The PostgreSQL or Redis to keep the journal in", .text = &store},
        {"from", "FILE", "Move this SQLite journal there; stop its server first", .text = &from},
    };
    const struct usage usage = {
        .command = "init",
        .summary = "Make a journal in PostgreSQL or Redis. Nothing else ever does.",
        .options = rows,
        .option_count = COUNT_OF(rows),
    };
    options_read(&usage, argc, argv);
    if (store == NULL)
        options_refuse(usage.command, "--store is required");

    struct error err;
    if (!journal_create(store, from, &err))
        return terminal_fail("%s", err.message);
    puts(from == NULL ? "Made an empty journal."
                      : "Moved the journal. The file can be read, but no longer served.");
    return EXIT_SUCCESS;
}
