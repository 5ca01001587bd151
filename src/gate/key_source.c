#include "gate/key_source.h"

#include "base/url.h"
#include "gate/key_set.h"
#include "http/client.h"

#include <errno.h>
#include <stdio.h>

enum { FETCH_TIMEOUT_MS = 5000 };

bool key_source_check_url(const char *url, struct error *err)
{
    return http_url_is_private(url) ||
           error_set(err, "its URL must be https, or http to a loopback address");
}

static bool fetch(const char *url, struct buffer *out, struct error *err)
{
    const struct http_call call = {
        .method = "GET", .url = url, .timeout_ms = FETCH_TIMEOUT_MS, .reply_bytes = KEY_SET_BYTES};
    int status = http_call(&call, out, err);
    if (status != 0 && status != 200)
        error_set(err, "its server answered %d%s", status,
                  status / 100 == 3 ? ", and redirects are not followed" : "");
    return status == 200;
}

static bool read_file(const char *path, struct buffer *out, struct error *err)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL)
        return error_set(err, "%s: %s", path, strerror(errno));
    size_t size = fread(buffer_room(out, KEY_SET_BYTES + 1), 1, KEY_SET_BYTES + 1, file);
    out->size += size;
    bool good = !ferror(file) || error_set(err, "%s: %s", path, strerror(errno));
    fclose(file);
    if (size > KEY_SET_BYTES)
        return error_set(err, "%s is longer than %d bytes", path, KEY_SET_BYTES);
    return good;
}

bool key_source_read(const char *source, struct buffer *out, struct error *err)
{
    return is_url(source) ? fetch(source, out, err) : read_file(source, out, err);
}
