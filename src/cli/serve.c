#include "base/check.h"
#include "base/log.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/origin.h"
#include "cli/secret.h"
#include "cli/terminal.h"
#include "control/nodes.h"
#include "server/notify.h"
#include "server/server.h"

#include <signal.h>
#include <stdlib.h>

enum {
    THREADS_MAX = 256,
    CONNECTIONS_MAX = 10 * 1000 * 1000,
    WAITING_MAX = 10 * 1000 * 1000,
    TIMEOUT_SECONDS_MAX = 24 * 3600,
    BURST_MAX = 1000 * 1000,
    BAN_SECONDS_MAX = 366 * 24 * 3600,
    RETENTION_DAYS_MAX = 36500,
    WATCH_MS = 100,
};

/* The settings, and the memory that they point to. */
struct choices {
    struct server_settings settings;
    struct option_list stores;
    struct option_list origins;
    char origin_texts[OPTION_LIST_MAX][ORIGIN_BYTES];
    struct option_list proxies;
    struct network networks[OPTION_LIST_MAX];
    const char *retention;
    const char *log_format;
    const char *log_level;
    const char *rate_redis;
    struct redis_address rate_address;
};

static void read_origins(struct choices *choices)
{
    for (size_t i = 0; i < choices->origins.count; i++) {
        const char *typed = choices->origins.values[i];
        if (!origin_read(typed, choices->origin_texts[i]))
            options_refuse("serve",
                           "--allow-origin takes a scheme and a host, with no path or wildcard, "
                           "such as https://shop.example, not \"%s\"",
                           typed);
        choices->origins.values[i] = choices->origin_texts[i];
    }
    choices->settings.origins = choices->origins.values;
    choices->settings.origin_count = choices->origins.count;
}

static void read_proxies(struct choices *choices)
{
    for (size_t i = 0; i < choices->proxies.count; i++)
        if (!network_read(slice_of(choices->proxies.values[i]), &choices->networks[i]))
            options_refuse("serve",
                           "--trusted-proxy takes an address or a network, such as 10.0.0.0/8, "
                           "not \"%s\"",
                           choices->proxies.values[i]);
    choices->settings.gate.proxies = (struct proxies){choices->networks, choices->proxies.count};
}

static void read_rate_redis(struct choices *choices)
{
    if (choices->rate_redis == NULL)
        return;
    struct error err;
    if (!redis_address_read(slice_of(choices->rate_redis), &choices->rate_address, &err))
        options_refuse("serve", "--rate-redis: %s", err.message);
    choices->settings.gate.redis = &choices->rate_address;
}

/* A bare number is refused, since a wrong guess at its unit would delete sales. */
static void read_retention(struct choices *choices)
{
    static const struct {
        const char *name;
        int64_t seconds;
    } units[] = {{"s", 1}, {"h", 3600}, {"d", 24 * 3600}};
    if (choices->retention == NULL)
        return;
    char *unit = NULL;
    int64_t count = strtoll(choices->retention, &unit, 10);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(unit, units[i].name) == 0 && count > 0 &&
            count <= (int64_t)RETENTION_DAYS_MAX * 24 * 3600 / units[i].seconds)
            choices->settings.retention_ms = count * units[i].seconds * 1000;
    if (choices->settings.retention_ms == 0)
        options_refuse("serve",
                       "--retention takes whole seconds, hours or days, such as 90s, 12h or 30d, "
                       "from 1s to %dd, not \"%s\"",
                       RETENTION_DAYS_MAX, choices->retention);
}

static bool logs_json(const struct choices *choices)
{
    return strcmp(choices->log_format, "json") == 0;
}

static void set_up_log(const struct choices *choices)
{
    if (logs_json(choices))
        log_use_json();
    else if (strcmp(choices->log_format, "text") != 0)
        options_refuse("serve", "--log-format takes text or json, not \"%s\"", choices->log_format);
    size_t level = 0;
    while (log_level_names[level] != NULL &&
           strcmp(log_level_names[level], choices->log_level) != 0)
        level++;
    if (log_level_names[level] == NULL)
        options_refuse("serve", "--log-level takes info, warning or error, not \"%s\"",
                       choices->log_level);
    log_set_level((enum log_level)level);
}

static void check_node_name(const char *name)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:";
    if (name != NULL &&
        (name[0] == '\0' || strlen(name) > NODE_NAME_BYTES || name[strspn(name, letters)] != '\0'))
        options_refuse("serve",
                       "--node-name takes 1 to %d letters, digits and -_.:", NODE_NAME_BYTES);
}

/* A file needs both too, since it may be a copy of a shared provider's keys. */
static void check_token_choices(const struct server_settings *settings)
{
    if (settings->jwks != NULL && (settings->issuer == NULL || settings->audience == NULL))
        options_refuse("serve",
                       "--jwks needs --issuer and --audience, since the same keys may sign "
                       "tokens that are meant for others");
}

static void read_choices(struct choices *choices, int argc, char **argv)
{
    struct server_settings *settings = &choices->settings;
    struct warden_rules *gate = &settings->gate;
    int64_t threads = (int64_t)settings->threads;
    int64_t connections = (int64_t)settings->connections;
    int64_t waiting = (int64_t)settings->waiting_commands;
    int64_t request_seconds = settings->request_timeout_ms / 1000;
    int64_t idle_seconds = settings->idle_timeout_ms / 1000;
    int64_t refresh_seconds = settings->jwks_refresh_ms / 1000;

    const struct option_row rows[] = {
        {"store", "STORE", "The journal (default onsale.db); repeat it for shards",
         .list = &choices->stores},
        {"listen", "HOST:PORT", "The buyers' port", .text = &settings->listen},
        {"admin-listen", "HOST:PORT", "The admin port", .text = &settings->admin_listen},
        {"allow-origin", "ORIGIN", "A site whose pages may call the buyers' port; repeatable",
         .list = &choices->origins},
        {"jwks", "URL|FILE", "Public keys for RS256, ES256 and Ed25519 tokens",
         .text = &settings->jwks},
        {"issuer", "TEXT", "The iss that buyers' tokens must have", .text = &settings->issuer},
        {"audience", "TEXT", "The aud that buyers' tokens must have", .text = &settings->audience},
        {"jwks-refresh", "SECONDS", "Time between readings of the keys", .number = &refresh_seconds,
         1, TIMEOUT_SECONDS_MAX},
        {"threads", "N", "Event loops for buyers", .number = &threads, 1, THREADS_MAX},
        {"max-connections", "N", "Buyers connected at once", .number = &connections, 1,
         CONNECTIONS_MAX},
        {"max-waiting", "N", "Buyers' requests awaiting a turn", .number = &waiting, 1,
         WAITING_MAX},
        {"request-timeout", "SECONDS", "Time allowed to send a request", .number = &request_seconds,
         1, TIMEOUT_SECONDS_MAX},
        {"idle-timeout", "SECONDS", "Time allowed between requests", .number = &idle_seconds, 1,
         TIMEOUT_SECONDS_MAX},
        {"rate-limit", "N", "Requests a second from one buyer; 0 for no limit",
         .number = &gate->buyers.per_second, 0, LIMITER_RATE_MAX},
        {"rate-burst", "N", "Requests at once from one buyer", .number = &gate->buyers.burst, 1,
         BURST_MAX},
        {"rate-redis", "URL", "A Redis in which nodes count requests together",
         .text = &choices->rate_redis},
        {"ban-after", "SECONDS", "Time at twice the rate that earns a ban; 0 for never",
         .number = &gate->buyers.hammering_seconds, 0, LIMITER_SECONDS_MAX},
        {"ban-for", "SECONDS", "How long such a ban lasts", .number = &gate->ban_seconds, 1,
         BAN_SECONDS_MAX},
        {"address-limit", "N", "Bad tokens or sign-ups a second per address; 0 for no limit",
         .number = &gate->addresses.per_second, 0, LIMITER_RATE_MAX},
        {"address-burst", "N", "The same, at once", .number = &gate->addresses.burst, 1, BURST_MAX},
        {"trusted-proxy", "CIDR", "A proxy whose X-Forwarded-For is believed; repeatable",
         .list = &choices->proxies},
        {"retention", "DURATION", "Delete finished sales after this long: 90s, 12h, 30d",
         .text = &choices->retention},
        {"trust-clock", NULL, "Sell although the clock is behind the journal",
         .flag = &settings->trusts_clock},
        {"node-name", "NAME", "Its name among the nodes (default HOSTNAME:PORT)",
         .text = &settings->node_name},
        {"log-format", "FORMAT", "text or json", .text = &choices->log_format},
        {"log-level", "LEVEL", "info, warning or error", .text = &choices->log_level},
    };
    const struct usage usage = {
        .command = "serve",
        .summary = "Run the server until SIGTERM or SIGINT.",
        .options = rows,
        .option_count = COUNT_OF(rows),
        .notes = "Environment (32 bytes or more each; make one with `openssl rand -hex 32`):\n"
                 "  ONSALE_ADMIN_TOKEN          The admin port's bearer token\n"
                 "  ONSALE_BUYER_SECRET         The key of buyers' HS256 tokens; optional with "
                 "--jwks\n\n"
                 "For sales with a Turnstile challenge:\n"
                 "  ONSALE_TURNSTILE_SECRET     The widget's secret key\n"
                 "  ONSALE_TURNSTILE_URL        Where to verify, if not at Cloudflare",
    };
    options_read(&usage, argc, argv);

    settings->shards = choices->stores.values;
    settings->shard_count = choices->stores.count;
    read_origins(choices);
    read_proxies(choices);
    read_rate_redis(choices);
    read_retention(choices);
    check_token_choices(settings);
    check_node_name(settings->node_name);
    set_up_log(choices);
    settings->jwks_refresh_ms = refresh_seconds * 1000;
    settings->threads = (size_t)threads;
    settings->connections = (size_t)connections;
    settings->waiting_commands = (size_t)waiting;
    settings->request_timeout_ms = request_seconds * 1000;
    settings->idle_timeout_ms = idle_seconds * 1000;
}

static bool read_secrets(struct server_settings *settings)
{
    settings->admin_token = secret_admin_token();
    if (settings->jwks != NULL && !secret_for_buyers_is_set())
        return settings->admin_token != NULL;
    settings->buyer_secret = secret_for_buyers();
    return settings->admin_token != NULL && settings->buyer_secret != NULL;
}

/* Returns true for a signal, and false if the journal turns out to be broken. */
static bool watch(struct server *server, const sigset_t *stops, struct error *err)
{
    const struct timespec pause = {.tv_nsec = WATCH_MS * 1000 * 1000};
    bool was_ready = false;
    enum server_state state;
    for (bool stopping = false; (state = server_wait_ready(server, 0, err)) != SERVER_BROKEN;) {
        if (stopping)
            return true;
        if (state == SERVER_READY && !was_ready)
            notify_supervisor("READY=1");
        was_ready |= state == SERVER_READY;
        stopping = sigtimedwait(stops, NULL, &pause) > 0;
    }
    return false;
}

static int fail(const struct choices *choices, const struct error *err)
{
    if (!logs_json(choices))
        return terminal_fail("%s", err->message);
    log_error("%s", err->message);
    return EXIT_FAILURE;
}

int serve_main(int argc, char **argv)
{
    struct choices choices = {
        .settings = server_default_settings(), .log_format = "text", .log_level = "info"};
    read_choices(&choices, argc, argv);
    if (!read_secrets(&choices.settings))
        return EXIT_FAILURE;

    /* A closed socket and a file at its size limit are errors to answer, not reasons to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);

    struct error err;
    struct server *server = server_start(&choices.settings, &err);
    if (server == NULL)
        return fail(&choices, &err);
    bool sound = watch(server, &stops, &err);
    notify_supervisor("STOPPING=1");
    if (sound)
        log_info("stopping once the requests under way are answered");
    server_stop(server);
    return sound ? EXIT_SUCCESS : fail(&choices, &err);
}
