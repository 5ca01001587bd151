#include "base/check.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "journal/journal.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

int backup_main(int argc, char **argv)
{
    const char *store = "onsale.db";
    const struct option_row rows[] = {{"store", "STORE", "The journal to copy", .text = &store}};
    const struct usage usage = {
        .command = "backup",
        .argument = "COPY",
        .summary =
            "Copy a journal to a new SQLite file, and check the copy. Servers can be running.",
        .options = rows,
        .option_count = COUNT_OF(rows),
        .notes =
            "The copy sells only after `onsale resume --accept-loss --store COPY`, because what\n"
            "was sold since it was made would be on sale again. `audit` and `export` read it.",
    };
    const char *path = options_read(&usage, argc, argv);
    (void)signal(SIGXFSZ, SIG_IGN);

    struct error err;
    struct journal_head head;
    if (!journal_backup(store, path, &head, &err))
        return terminal_fail("%s", err.message);
    printf("Copied and checked %" PRIu64 " journal entries.\n", head.number);
    return EXIT_SUCCESS;
}
