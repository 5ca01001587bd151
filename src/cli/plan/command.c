#include "cli/commands.h"
#include "cli/terminal.h"

int plan_main(int argc, char **argv)
{
    (void)argc;
    return terminal_fail("%s is not built yet", argv[0]);
}
