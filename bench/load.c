/* load - sends ready-made requests to a port on 127.0.0.1, each connection one at a time.
 *
 *   load PORT CONNECTIONS FILE [SECONDS]
 *
 * FILE holds the requests, each ended by a zero byte. Without SECONDS each is sent once; with it
 * they are sent round and round until the time is up or SIGTERM comes. Prints one line of JSON. */
#include "base/check.h"
#include "base/clock.h"
#include "base/memory.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SECONDS_MAX = 600, BUCKET_US = 10, BUCKETS = 200000, STATUSES = 600, EVENTS = 512 };

struct client {
    int socket;
    int status;
    long unread_bytes; /* Of the reply's body, once its head has come. */
    int64_t sent_us;
};

static struct {
    const char *first, *next, *end;
    bool repeats;
} requests;

static struct {
    long waiting, answered, statuses[STATUSES], buckets[BUCKETS];
    int64_t slowest_us;
} score;

static volatile sig_atomic_t stopping;

static void stop(int signal)
{
    (void)signal;
    stopping = 1;
}

static void map_requests(const char *path)
{
    int file = open(path, O_RDONLY);
    off_t size = lseek(file, 0, SEEK_END);
    CHECK(size > 0);
    requests.first = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    CHECK(requests.first != MAP_FAILED);
    requests.next = requests.first;
    requests.end = requests.first + size;
}

static void dial(struct client *client, int poller, uint16_t port)
{
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    client->socket = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(client->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    CHECK(connect(client->socket, (struct sockaddr *)&address, sizeof address) == 0);
    epoll_ctl(poller, EPOLL_CTL_ADD, client->socket, &(struct epoll_event){EPOLLIN, {client}});
}

static void ask(struct client *client)
{
    if (requests.next == requests.end && requests.repeats)
        requests.next = requests.first;
    if (requests.next == requests.end || stopping)
        return;
    size_t size = strlen(requests.next);
    client->status = 0;
    client->sent_us = clock_steady_us();
    CHECK(send(client->socket, requests.next, size, MSG_NOSIGNAL) == (ssize_t)size);
    requests.next += size + 1;
    score.waiting++;
}

/* On loopback a head comes in one piece. */
static void listen_to(struct client *client)
{
    static char reply[65536];
    ssize_t size = recv(client->socket, reply, sizeof reply - 1, 0);
    CHECK(size > 0);
    if (client->status == 0) {
        reply[size] = '\0';
        const char *body = strstr(reply, "\r\n\r\n");
        const char *length = strstr(reply, "Content-Length:");
        CHECK(body != NULL);
        client->status = (int)strtol(reply + strlen("HTTP/1.1"), NULL, 10) % STATUSES;
        client->unread_bytes = body + 4 - reply;
        if (length != NULL)
            client->unread_bytes += strtol(length + strlen("Content-Length:"), NULL, 10);
    }
    client->unread_bytes -= size;
    if (client->unread_bytes > 0)
        return;

    int64_t took_us = clock_steady_us() - client->sent_us;
    score.buckets[MIN(took_us / BUCKET_US, BUCKETS - 1)]++;
    score.slowest_us = MAX(score.slowest_us, took_us);
    score.statuses[client->status]++;
    score.answered++;
    score.waiting--;
    ask(client);
}

static double percentile_ms(long percent)
{
    long bucket = 0;
    for (long seen = score.buckets[0]; seen * 100 < score.answered * percent;)
        seen += score.buckets[++bucket];
    return (double)(bucket + 1) * BUCKET_US / 1000;
}

static void report(double seconds)
{
    printf("{\"seconds\":%.3f,\"perSecond\":%.0f,\"p50\":%.2f,\"p99\":%.2f,\"slowest\":%.2f,"
           "\"statuses\":{",
           seconds, (double)score.answered / seconds, percentile_ms(50), percentile_ms(99),
           (double)score.slowest_us / 1000);
    for (int status = 0, shown = 0; status < STATUSES; status++)
        if (score.statuses[status] > 0)
            printf("%s\"%d\":%ld", shown++ > 0 ? "," : "", status, score.statuses[status]);
    puts("}}");
}

int main(int argc, char **argv)
{
    CHECK(argc == 4 || argc == 5);
    size_t count = strtoul(argv[2], NULL, 10);
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    map_requests(argv[3]);
    requests.repeats = argc == 5;

    int poller = epoll_create1(0);
    struct client *clients = memory_zeroed(count * sizeof *clients);
    for (size_t i = 0; i < count; i++)
        dial(&clients[i], poller, (uint16_t)strtoul(argv[1], NULL, 10));
    usleep(50000 + (unsigned)count * 30); /* The clock is not to count the server's accepting. */

    (void)signal(SIGTERM, stop);
    (void)signal(SIGALRM, stop);
    alarm(requests.repeats ? (unsigned)MIN(strtoul(argv[4], NULL, 10), SECONDS_MAX) : SECONDS_MAX);
    int64_t start_us = clock_steady_us();
    for (size_t i = 0; i < count; i++)
        ask(&clients[i]);
    while (score.waiting > 0) {
        struct epoll_event events[EVENTS];
        int ready = epoll_wait(poller, events, EVENTS, 30 * 1000);
        CHECK(ready != 0);
        for (int i = 0; i < ready; i++)
            listen_to(events[i].data.ptr);
    }
    report((double)(clock_steady_us() - start_us) / 1e6);
    free(clients);
    return 0;
}
