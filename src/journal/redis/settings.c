/* settings.c - the settings under which Redis could lose an acknowledged append. */
#include "journal/redis/session.h"

#include "base/check.h"

static const struct setting {
    const char *name;
    const char *safe;
} settings[] = {
    {"appendonly", "yes"},
    {"appendfsync", "always"},
    {"no-appendfsync-on-rewrite", "no"},
    {"maxmemory-policy", "noeviction"},
};

struct slice redis_settings_question(void)
{
    return SLICE(
        "CONFIG GET appendonly appendfsync no-appendfsync-on-rewrite maxmemory-policy\r\n");
}

static struct slice value_of(const redisReply *reply, const char *name)
{
    for (size_t i = 0; i + 1 < reply->elements; i += 2) {
        if (slice_is(reply_text(reply->element[i]), name))
            return reply_text(reply->element[i + 1]);
    }
    return (struct slice){0};
}

static bool judge(const redisReply *reply, bool assumes_durable, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const struct setting *setting = &settings[i];
        struct slice value = value_of(reply, setting->name);
        if (value.size == 0 && !assumes_durable)
            return error_set(err,
                             "Redis does not show its setting %s. Allow CONFIG GET; or, if it is "
                             "sure to keep every write, add assume_durable=true to the URL",
                             setting->name);
        if (value.size > 0 && !slice_is(value, setting->safe))
            return error_set(err, "Redis has %s %.*s, which can lose orders; set it to %s",
                             setting->name, SLICE_ARGS(value), setting->safe);
    }
    return true;
}

/* Once appendonly is switched on, nothing is durable until the first rewrite has ended. */
static bool has_written_aof(struct redis_session *session, struct error *err)
{
    session_post_command(session, SLICE("INFO persistence\r\n"));
    redisReply *info = session_take(session, err);
    bool has_written = info != NULL && info->type == REDIS_REPLY_STRING &&
                       strstr(info->str, "aof_rewrite_in_progress:0") != NULL &&
                       strstr(info->str, "aof_rewrite_scheduled:0") != NULL;
    freeReplyObject(info);
    return has_written || error_set(err, "Redis is still writing its first appendonly file");
}

bool redis_settings_check(struct redis_session *session, bool *had_no_aof, struct error *err)
{
    redisReply *reply = session_take(session, err);
    if (reply == NULL)
        return false;
    bool is_safe = judge(reply, session->url.assumes_durable, err);
    *had_no_aof |= slice_is(value_of(reply, "appendonly"), "no");
    freeReplyObject(reply);
    if (is_safe && *had_no_aof)
        *had_no_aof = !has_written_aof(session, err);
    return is_safe && !*had_no_aof;
}
