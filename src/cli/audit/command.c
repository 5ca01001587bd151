/* command.c - onsale audit. */
#include "base/check.h"
#include "cli/audit/audit.h"
#include "cli/commands.h"
#include "cli/options.h"

#include <stdio.h>
#include <stdlib.h>

int audit_main(int argc, char **argv)
{
    struct option_list stores = {0};
    bool json = false;
    const struct option_row options[] = {
        {"store", "STORE", "The journal to check, once for each shard (required)", .list = &stores},
        {"json", NULL, "Print the result as JSON", .flag = &json},
    };
    const struct usage usage = {
        .command = "audit",
        .summary = "Replay a journal, and check that nothing was oversold and the money adds up.",
        .options = options,
        .option_count = COUNT_OF(options),
        .notes =
            "It changes nothing, and can run beside a server. It exits with 0 if all is well,\n"
            "and with 1 at the first fault or if the journal cannot be read.",
    };
    options_read(&usage, argc, argv);
    if (stores.count == 0)
        options_refuse("audit", "--store is required");

    struct buffer report = {0};
    bool passed =
        audit_stores(stores.values, stores.count, json ? AUDIT_JSON : AUDIT_TEXT, &report);
    fputs(buffer_text(&report), passed || json ? stdout : stderr);
    buffer_free(&report);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
