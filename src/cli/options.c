#include "cli/options.h"

#include "base/check.h"
#include "base/slice.h"
#include "cli/terminal.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

/* getopt_long reports row N as FIRST_ROW + N, clear of every short option. */
enum { FIRST_ROW = 256, HELP_COLUMN = 30 };

static const char *space_before(const char *command)
{
    return command[0] != '\0' ? " " : "";
}

void options_refuse(const char *command, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    terminal_fail("%s", message);
    fprintf(stderr, "See `onsale%s%s --help`.\n", space_before(command), command);
    exit(EXIT_USAGE);
}

static void print_option(const struct option_row *row)
{
    int width = printf("  --%s %s", row->name, row->value != NULL ? row->value : "");
    printf("%*s%s", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", row->help);
    if (row->text != NULL && *row->text != NULL)
        printf(" (default %s)", *row->text);
    if (row->number != NULL && *row->number >= row->least && *row->number <= row->most)
        printf(" (default %" PRId64 ")", *row->number);
    putchar('\n');
}

static void print_help(const struct usage *usage)
{
    printf("Usage: onsale %s", usage->command);
    if (usage->argument != NULL)
        printf(" %s", usage->argument);
    printf(" [OPTION]...\n\n%s\n\nOptions:\n", usage->summary);
    for (size_t i = 0; i < usage->option_count; i++)
        print_option(&usage->options[i]);
    print_option(&(struct option_row){.name = "help", .help = "Show this help"});
    if (usage->notes != NULL)
        printf("\n%s\n", usage->notes);
}

static void set_option(const char *command, const struct option_row *row, const char *value)
{
    uint64_t number = 0;
    if (row->flag != NULL) {
        *row->flag = true;
    } else if (value[0] == '\0') {
        options_refuse(command, "--%s needs a value, and was given an empty one", row->name);
    } else if (row->text != NULL) {
        *row->text = value;
    } else if (row->list != NULL) {
        if (row->list->count == OPTION_LIST_MAX)
            options_refuse(command, "--%s can be given at most %d times", row->name,
                           OPTION_LIST_MAX);
        row->list->values[row->list->count++] = value;
    } else if (slice_to_number(slice_of(value), (uint64_t)row->most, &number) &&
               number >= (uint64_t)row->least) {
        *row->number = (int64_t)number;
    } else {
        options_refuse(command,
                       "--%s must be a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
                       row->name, row->least, row->most, value);
    }
}

/* Returns getopt_long's next row or 'h', or -1 at the end. */
static int next_option(const struct usage *usage, int argc, char **argv)
{
    CHECK(usage->option_count <= OPTIONS_MAX);
    struct option table[OPTIONS_MAX + 2] = {{"help", no_argument, NULL, 'h'}};
    for (size_t i = 0; i < usage->option_count; i++) {
        const struct option_row *row = &usage->options[i];
        int kind = row->flag != NULL ? no_argument : required_argument;
        table[i + 1] = (struct option){row->name, kind, NULL, FIRST_ROW + (int)i};
    }

    int found = getopt_long(argc, argv, ":h", table, NULL);
    if (found == ':')
        options_refuse(usage->command, "%s needs a value", argv[optind - 1]);
    if (found == '?' && optopt >= FIRST_ROW)
        options_refuse(usage->command, "--%s takes no value",
                       usage->options[optopt - FIRST_ROW].name);
    if (found == '?' && optopt != 0)
        options_refuse(usage->command, "there is no option -%c", optopt);
    if (found == '?')
        options_refuse(usage->command, "there is no option %s", argv[optind - 1]);
    return found;
}

const char *options_read(const struct usage *usage, int argc, char **argv)
{
    /* --help is looked for first, while the rows still hold their defaults. */
    optind = 0;
    for (int found; (found = next_option(usage, argc, argv)) != -1;) {
        if (found == 'h') {
            print_help(usage);
            exit(terminal_finish(EXIT_SUCCESS));
        }
    }
    optind = 0;
    for (int found; (found = next_option(usage, argc, argv)) != -1;)
        set_option(usage->command, &usage->options[found - FIRST_ROW], optarg);

    int wanted = usage->argument != NULL ? 1 : 0;
    if (argc - optind < wanted)
        options_refuse(usage->command, "%s is missing", usage->argument);
    if (argc - optind > wanted)
        options_refuse(usage->command, "\"%s\" is one argument too many", argv[optind + wanted]);
    return wanted > 0 ? argv[optind] : NULL;
}

static void print_menu(FILE *stream, const struct menu *menu)
{
    const char *space = space_before(menu->command);
    fprintf(stream, "Usage: onsale%s%s COMMAND [OPTION]...\n\n%s\n\nCommands:\n", space,
            menu->command, menu->summary);
    for (size_t i = 0; i < menu->subcommand_count; i++)
        fprintf(stream, "  %-9s %s\n", menu->subcommands[i].name, menu->subcommands[i].summary);
    fprintf(stream, "\n`onsale%s%s COMMAND --help` describes a command.\n", space, menu->command);
}

int options_dispatch(const struct menu *menu, int argc, char **argv)
{
    if (argc < 2) {
        print_menu(stderr, menu);
        return EXIT_USAGE;
    }
    struct slice name = slice_of(argv[1]);
    if (slice_is(name, "--help") || slice_is(name, "-h") || slice_is(name, "help")) {
        print_menu(stdout, menu);
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < menu->subcommand_count; i++)
        if (slice_is(name, menu->subcommands[i].name))
            return menu->subcommands[i].run(argc - 1, argv + 1);
    options_refuse(menu->command, "there is no command \"%s\"", argv[1]);
}
