#include "base/redis_link.h"

#include "base/check.h"
#include "base/hex.h"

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

static bool decode(struct slice text, char part[REDIS_PART_BYTES])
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
        !decode(slice_cut(&text, ':'), address->user))
        return false;
    return decode(text, address->password);
}

static bool read_host(struct slice text, struct redis_address *address)
{
    struct slice host;
    if (slice_starts_with(text, SLICE("["))) {
        host = slice_after(slice_cut(&text, ']'), 1);
        if (slice_cut(&text, ':').size > 0)
            return false;
    } else {
        host = slice_cut(&text, ':');
    }
    return host.size > 0 && decode(host, address->host) &&
           read_number(text, UINT16_MAX, &address->port) && address->port > 0;
}

bool redis_address_read(struct slice url, struct redis_address *address, struct error *err)
{
    *address = (struct redis_address){.port = DEFAULT_PORT};
    if (slice_starts_with(url, SLICE("rediss://")))
        return error_set(err, "rediss:// needs TLS, which this build lacks for Redis; use redis:// "
                              "on a private network or through a tunnel");
    if (!slice_starts_with(url, SLICE("redis://")))
        return error_set(err, "must start with redis://");

    struct slice rest = slice_after(url, SLICE("redis://").size);
    const char *at = memrchr(rest.data, '@', rest.size);
    if (at != NULL) {
        size_t size = (size_t)(at - rest.data);
        if (!read_credentials((struct slice){rest.data, size}, address))
            return error_set(err, "its user or password is too long, or has a %% that is not "
                                  "written as %%25");
        rest = slice_after(rest, size + 1);
    }
    if (!read_host(slice_cut(&rest, '/'), address) ||
        !read_number(rest, INT32_MAX, &address->database))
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

struct redisContext *redis_link_open(const struct redis_address *address, int64_t timeout_ms,
                                     struct error *err)
{
    struct timeval timeout = {timeout_ms / 1000, timeout_ms % 1000 * 1000};
    redisContext *link = redisConnectWithTimeout(address->host, address->port, timeout);
    CHECK(link != NULL);
    if (link->err != 0 || redisSetTimeout(link, timeout) != REDIS_OK)
        error_set(err, "cannot connect to Redis: %s", link->errstr);
    else if (greet(link, address, err))
        return link;
    redisFree(link);
    return NULL;
}
