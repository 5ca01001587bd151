#include "base/redis_link.h"

#include "base/check.h"
#include "base/hex.h"
#include "base/redis_tls.h"

#include <ctype.h>
#include <hiredis/hiredis.h>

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
    if (text.size > 0 && memchr(text.data, ':', text.size) != NULL &&
        !redis_part_read(slice_cut(&text, ':'), address->user))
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
    if (address->uses_tls)
        return redis_tls_is_built(err);
    return slice_is(scheme, "redis") || slice_is(scheme, "valkey") ||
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

bool redis_address_read(struct slice url, struct redis_address *address, struct error *err)
{
    if (!redis_scheme_read(slice_cut(&url, ':'), address, err))
        return false;
    if (!slice_starts_with(url, SLICE("//")))
        return error_set(err, "must start with redis://");
    struct slice rest = slice_after(url, 2);
    if (!redis_credentials_take(&rest, address, err))
        return false;
    if (!redis_host_read(slice_cut(&rest, '/'), address) || !redis_database_read(rest, address))
        return error_set(err, "must look like redis://USER:PASSWORD@HOST:6379/0");
    return true;
}

/* Only an error's first word is kept: Redis repeats the arguments of a command that it lacks. */
static bool expect_ok(redisContext *link, redisReply *reply, const char *what, struct error *err)
{
    if (reply == NULL)
        return error_set(err, "Redis did not answer: %s", link->errstr);
    bool is_ok = reply->type != REDIS_REPLY_ERROR;
    if (!is_ok)
        error_set(err, "Redis refused the %s (%.*s)", what, (int)strcspn(reply->str, " "),
                  reply->str);
    freeReplyObject(reply);
    return is_ok;
}

static bool greet(redisContext *link, const struct redis_address *address, struct error *err)
{
    if (address->user[0] != '\0' || address->password[0] != '\0') {
        redisReply *reply = address->user[0] != '\0'
                                ? redisCommand(link, "AUTH %s %s", address->user, address->password)
                                : redisCommand(link, "AUTH %s", address->password);
        if (!expect_ok(link, reply, "user or password", err))
            return false;
    }
    return address->database == 0 ||
           expect_ok(link, redisCommand(link, "SELECT %d", address->database), "database", err);
}

static struct timeval timeval_of(int64_t time_ms)
{
    return (struct timeval){time_ms / 1000, time_ms % 1000 * 1000};
}

bool redis_link_set_timeout(struct redisContext *link, int64_t timeout_ms)
{
    return redisSetTimeout(link, timeval_of(timeout_ms)) == REDIS_OK;
}

struct redisContext *redis_link_open(const struct redis_address *address, int64_t timeout_ms,
                                     struct error *err)
{
    redisContext *link =
        redisConnectWithTimeout(address->host, address->port, timeval_of(timeout_ms));
    CHECK(link != NULL);
    if (link->err != 0 || !redis_link_set_timeout(link, timeout_ms))
        error_set(err, "cannot connect to Redis: %s", link->errstr);
    else if ((!address->uses_tls || redis_tls_start(link, address, err)) &&
             greet(link, address, err))
        return link;
    redisFree(link);
    return NULL;
}

static void add_size(struct buffer *command, size_t size)
{
    buffer_add_byte(command, '$');
    buffer_add_number(command, (int64_t)size);
    buffer_add(command, SLICE("\r\n"));
}

static size_t width_of(int64_t number)
{
    size_t width = number <= 0;
    for (; number != 0; number /= 10)
        width++;
    return width;
}

void redis_add_argument(struct buffer *command, struct slice bytes)
{
    add_size(command, bytes.size);
    buffer_add(command, bytes);
    buffer_add(command, SLICE("\r\n"));
}

void redis_add_number(struct buffer *command, int64_t number)
{
    add_size(command, width_of(number));
    buffer_add_number(command, number);
    buffer_add(command, SLICE("\r\n"));
}

void redis_add_labelled(struct buffer *command, int64_t label, struct slice bytes)
{
    add_size(command, width_of(label) + 1 + bytes.size);
    buffer_add_number(command, label);
    buffer_add_byte(command, ':');
    buffer_add(command, bytes);
    buffer_add(command, SLICE("\r\n"));
}
