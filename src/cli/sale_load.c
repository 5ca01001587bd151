#include "cli/sale_load.h"

#include "base/check.h"
#include "cli/input_file.h"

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

const struct definition *sale_load_text(const char *source, struct slice text,
                                        enum sale_file_format format, struct sale_file *file)
{
    struct field_errors errors = {0};
    if (!sale_file_read(text, format, file, &errors)) {
        input_file_print_field_errors(source, &errors);
        return NULL;
    }
    const struct definition *definition = definition_unpack(buffer_slice(&file->packed));
    CHECK(definition != NULL);
    buffer_free(&file->packed);
    return definition;
}

const struct definition *sale_load_definition(const char *path, struct sale_file *file)
{
    struct buffer bytes = {0};
    const struct definition *definition = NULL;
    if (input_file_read(path, SALE_FILE_BYTES, &bytes))
        definition = sale_load_text(path, buffer_slice(&bytes), format_of(path), file);
    buffer_free(&bytes);
    return definition;
}
