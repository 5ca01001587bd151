#include "load_requests.h"

#include "base/buffer.h"
#include "base/check.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
    struct slice all, rest;
    bool repeats;
} requests;

static struct slice map_file(const char *name)
{
    int file = open(name, O_RDONLY);
    off_t size = lseek(file, 0, SEEK_END);
    CHECK(size > 0);
    const char *bytes = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    CHECK(bytes != MAP_FAILED);
    return (struct slice){bytes, (size_t)size};
}

static struct slice with_path(struct slice rest, const char *path)
{
    static struct buffer copy;
    while (rest.size > 0) {
        struct slice request = slice_cut(&rest, '\0');
        struct slice method = slice_cut(&request, ' ');
        slice_cut(&request, ' ');
        buffer_add_format(&copy, "%.*s %s ", SLICE_ARGS(method), path);
        buffer_add(&copy, request);
        buffer_add_byte(&copy, '\0');
    }
    return buffer_slice(&copy);
}

void requests_open(const char *file, const char *path, bool repeats)
{
    requests.all = path == NULL ? map_file(file) : with_path(map_file(file), path);
    requests.rest = requests.all;
    requests.repeats = repeats;
}

bool requests_remain(void)
{
    return requests.rest.size > 0 || requests.repeats;
}

struct slice requests_take(void)
{
    if (requests.rest.size == 0)
        requests.rest = requests.all;
    return slice_cut(&requests.rest, '\0');
}
