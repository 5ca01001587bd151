/* lab - sells one item by one of the usual strategies, behind onsale's HTTP layer and token check.
 * Listens on a free port of 127.0.0.1, prints its URL, and runs until it is killed. */
#include "shop.h"

#include "base/check.h"
#include "gate/token.h"
#include "http/server.h"

#include <getopt.h>
#include <signal.h>
#include <stdlib.h>

static const struct strategy *const strategies[] = {
    &optimistic,      &optimistic_retry, &row_lock,  &plain_update,
    &prepared_update, &redis_first,      &entry_cap, &unguarded,
};

static _Noreturn void refuse(const char *reason)
{
    fprintf(stderr,
            "lab: %s\nusage: lab STRATEGY --postgres URL [--redis SOCKET] [--pool N] [--cap N]\n"
            "strategies:",
            reason);
    for (size_t i = 0; i < COUNT_OF(strategies); i++)
        fprintf(stderr, " %s", strategies[i]->name);
    fputc('\n', stderr);
    exit(2);
}

static const struct strategy *strategy_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(strategies); i++)
        if (strcmp(name, strategies[i]->name) == 0)
            return strategies[i];
    refuse("no such strategy");
}

static int64_t count_of(const char *word, uint64_t most, const char *complaint)
{
    uint64_t number = 0;
    if (!slice_to_number(slice_of(word), most, &number) || number == 0)
        refuse(complaint);
    return (int64_t)number;
}

static struct shop_settings read_settings(int argc, char **argv)
{
    static const struct option options[] = {
        {"postgres", required_argument, NULL, 'p'},
        {"redis", required_argument, NULL, 'r'},
        {"pool", required_argument, NULL, 'n'},
        {"cap", required_argument, NULL, 'c'},
        {0},
    };
    struct shop_settings settings = {
        .buyer_secret = getenv("ONSALE_BUYER_SECRET"), .pool = 4, .cap = INT64_MAX};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'p')
            settings.postgres_url = optarg;
        else if (option == 'r')
            settings.redis_socket = optarg;
        else if (option == 'n')
            settings.pool = count_of(optarg, POOL_MAX, "--pool is from 1 to 1024");
        else if (option == 'c')
            settings.cap = count_of(optarg, INT64_MAX, "--cap is 1 or more");
        else
            refuse("bad option");
    }
    if (optind != argc - 1 || settings.postgres_url == NULL)
        refuse("name one strategy, and --postgres");
    settings.strategy = strategy_named(argv[optind]);
    if (settings.strategy->needs_redis && settings.redis_socket == NULL)
        refuse("this strategy needs --redis");
    if (settings.buyer_secret == NULL || strlen(settings.buyer_secret) < TOKEN_SECRET_BYTES_MIN)
        refuse("set ONSALE_BUYER_SECRET to 32 bytes or more");
    return settings;
}

int main(int argc, char **argv)
{
    static const struct http_limits limits = {
        .connections = 16384, .request_ms = 60000, .idle_ms = 60000};
    (void)signal(SIGPIPE, SIG_IGN);
    struct shop_settings settings = read_settings(argc, argv);
    const struct http_site *site = shop_open(&settings);

    struct error err;
    struct http_listener *listener = http_listen("127.0.0.1:0", &limits, &err);
    if (listener == NULL) {
        fprintf(stderr, "lab: %s\n", err.message);
        return 1;
    }
    http_server_start(uv_default_loop(), listener, site);
    printf("listening on http://%s\n", http_listener_address(listener));
    CHECK(fflush(stdout) == 0);
    return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
