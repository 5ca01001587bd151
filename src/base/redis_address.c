#include "base/redis_address.h"

#include "base/check.h"
#include "base/hex.h"
#include "base/url.h"

#include <ctype.h>

enum { DEFAULT_PORT = 6379 };

static bool read_escape(struct slice rest, char *byte)
{
    if (rest.size < 2)
        return false;
    char digits[] = {(char)tolower((unsigned char)rest.data[0]),
                     (char)tolower((unsigned char)rest.data[1])};
    return hex_read((struct slice){digits, sizeof digits}, byte, 1);
}

bool redis_part_read(struct slice text, char part[REDIS_PART_BYTES])
{
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.data[i];
        if (byte == '%') {
            if (!read_escape(slice_after(text, i + 1), &byte))
                return false;
            i += 2;
        }
        if (byte == '\0' || size + 1 == REDIS_PART_BYTES)
            return false;
        part[size++] = byte;
    }
    part[size] = '\0';
    return true;
}

static bool read_number(struct slice text, uint64_t most, int *number)
{
    uint64_t value = (uint64_t)*number;
    bool is_number = text.size == 0 || slice_to_number(text, most, &value);
    *number = (int)value;
    return is_number;
}

/* A lone word before the @ is a password, as it is to redis-cli. */
static bool read_credentials(struct slice text, struct redis_address *address)
{
    if (slice_has_any(text, ":") && !redis_part_read(slice_cut(&text, ':'), address->user))
        return false;
    return redis_part_read(text, address->password);
}

bool redis_host_read(struct slice text, struct redis_address *address)
{
    struct slice host;
    if (slice_starts_with(text, SLICE("["))) {
        host = slice_after(slice_cut(&text, ']'), 1);
        if (slice_cut(&text, ':').size > 0)
            return false;
    } else {
        host = slice_cut(&text, ':');
    }
    return host.size > 0 && redis_part_read(host, address->host) &&
           read_number(text, UINT16_MAX, &address->port) && address->port > 0;
}

bool redis_database_read(struct slice text, struct redis_address *address)
{
    return read_number(text, INT32_MAX, &address->database);
}

bool redis_scheme_read(struct slice scheme, struct redis_address *address, struct error *err)
{
    *address = (struct redis_address){.port = DEFAULT_PORT};
    address->uses_tls = slice_is(scheme, "rediss") || slice_is(scheme, "valkeys");
    return address->uses_tls || slice_is(scheme, "redis") || slice_is(scheme, "valkey") ||
           error_set(err, "must start with redis://");
}

bool redis_credentials_take(struct slice *rest, struct redis_address *address, struct error *err)
{
    const char *at = rest->size > 0 ? memrchr(rest->data, '@', rest->size) : NULL;
    if (at == NULL)
        return true;
    struct slice credentials = {rest->data, (size_t)(at - rest->data)};
    *rest = slice_after(*rest, credentials.size + 1);
    return read_credentials(credentials, address) ||
           error_set(err,
                     "its user or password is too long, or has a %% that is not written as %%25");
}

bool redis_switch_read(struct slice name, struct slice value, bool *is_on, struct error *err)
{
    *is_on = slice_is(value, "true");
    return *is_on || slice_is(value, "false") ||
           error_set(err, "%.*s must be true or false", SLICE_ARGS(name));
}

bool redis_parameter_read(struct slice name, struct slice value, struct redis_address *address,
                          const char *others, struct error *err)
{
    const struct {
        const char *name;
        char *path;
    } files[] = {
        {"tls_ca", address->ca_file},
        {"tls_cert", address->certificate_file},
        {"tls_key", address->key_file},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (!slice_is(name, files[i].name))
            continue;
        if (!address->uses_tls)
            return error_set(err, "%s needs rediss://", files[i].name);
        return redis_part_read(value, files[i].path) ||
               error_set(err, "%s is too long or badly escaped", files[i].name);
    }
    if (slice_is(name, "plaintext"))
        return redis_switch_read(name, value, &address->allows_plaintext, err);
    return error_set(err, "its parameters can be %splaintext, tls_ca, tls_cert and tls_key",
                     others);
}

bool redis_address_is_private(const struct redis_address *address, struct error *err)
{
    return address->uses_tls || address->allows_plaintext || host_is_loopback(address->host) ||
           error_set(err, "a Redis on another machine needs rediss://, or plaintext=true in its "
                          "URL if nobody else can read or reach that network");
}

bool redis_address_read(struct slice url, struct redis_address *address, struct error *err)
{
    if (!redis_scheme_read(slice_cut(&url, ':'), address, err))
        return false;
    if (!slice_starts_with(url, SLICE("//")))
        return error_set(err, "must start with redis://");
    struct slice query = slice_after(url, 2);
    struct slice rest = slice_cut(&query, '?');
    if (!redis_credentials_take(&rest, address, err))
        return false;
    if (!redis_host_read(slice_cut(&rest, '/'), address) || !redis_database_read(rest, address))
        return error_set(err, "must look like redis://USER:PASSWORD@HOST:6379/0");
    while (query.size > 0) {
        struct slice value = slice_cut(&query, '&');
        struct slice name = slice_cut(&value, '=');
        if (!redis_parameter_read(name, value, address, "", err))
            return false;
    }
    return redis_address_is_private(address, err);
}
