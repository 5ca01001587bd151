#include "cli/sale_load.h"

#include "cli/terminal.h"

#include <errno.h>
#include <strings.h>

struct slice sale_load_stem(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash != NULL ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return (struct slice){name, dot != NULL ? (size_t)(dot - name) : strlen(name)};
}

static enum sale_file_format format_of(const char *path)
{
    struct slice stem = sale_load_stem(path);
    return strcasecmp(stem.data + stem.size, ".json") == 0 ? SALE_FILE_JSON : SALE_FILE_YAML;
}

/* Stops one byte past the ceiling, which is enough for the file to be refused. */
static bool read_bytes(const char *path, struct buffer *bytes)
{
    bool piped = strcmp(path, "-") == 0;
    FILE *stream = piped ? stdin : fopen(path, "rbe");
    if (stream != NULL)
        bytes->size =
            fread(buffer_room(bytes, SALE_FILE_BYTES + 1), 1, SALE_FILE_BYTES + 1, stream);
    bool read = stream != NULL && !ferror(stream);
    if (!read)
        terminal_fail("cannot read %s: %s", path, strerror(errno));
    if (stream != NULL && !piped)
        fclose(stream);
    return read;
}

static void print_mistakes(const char *path, const struct mistakes *mistakes)
{
    for (size_t i = 0; i < mistakes->count; i++) {
        const struct mistake *mistake = &mistakes->list[i];
        struct buffer line = {0};
        buffer_add_text(&line, path);
        if (mistake->line > 0)
            buffer_add_format(&line, ":%d", mistake->line);
        if (mistake->field[0] != '\0')
            buffer_add_format(&line, ": %s", mistake->field);
        buffer_add_format(&line, ": %s", mistake->detail);
        terminal_print(stderr, buffer_slice(&line));
        fputc('\n', stderr);
        buffer_free(&line);
    }
    if (mistakes->count == MISTAKES_MAX)
        terminal_fail("stopped after %d mistakes; there may be more", MISTAKES_MAX);
}

bool sale_load(const char *path, struct sale_file *file)
{
    struct buffer bytes = {0};
    struct mistakes mistakes = {0};
    bool read = read_bytes(path, &bytes) &&
                sale_file_read(buffer_slice(&bytes), format_of(path), file, &mistakes);
    print_mistakes(path, &mistakes);
    buffer_free(&bytes);
    return read;
}
