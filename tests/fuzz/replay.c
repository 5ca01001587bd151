/* replay.c - stands in for libFuzzer: gives a target each file of a folder, once. */
#include "base/check.h"
#include "input.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

static void replay(const char *path)
{
    static uint8_t bytes[INPUT_BYTES];
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    CHECK(feof(file));
    fclose(file);
    fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(bytes, size);
}

int main(int count, char **arguments)
{
    CHECK(count == 2);
    struct buffer pattern = {0};
    buffer_add_format(&pattern, "%s/*", arguments[1]);
    glob_t found;
    CHECK(glob(buffer_text(&pattern), 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        replay(found.gl_pathv[i]);
    globfree(&found);
    buffer_free(&pattern);
    return EXIT_SUCCESS;
}
