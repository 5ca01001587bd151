/* delay - a TCP proxy on 127.0.0.1 that makes a server seem far away.
 *
 *   delay PORT SERVER_PORT MICROSECONDS
 *
 * Bytes are held for that long in each direction. Prints a line once it is listening. */
#include "base/check.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { SOCKETS = 1024, PARCELS = 512, PARCEL_BYTES = 256 * 1024 };

/* One of no size closes its socket. */
struct parcel {
    int to;
    int64_t due_us;
    size_t size;
    char bytes[PARCEL_BYTES];
};

static struct parcel parcels[PARCELS];
static size_t oldest, newest;

/* Both are indexed by socket. */
static struct pollfd polled[SOCKETS];
static int peers[SOCKETS];
static int socket_end;

static int64_t now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static struct sockaddr_in loopback(const char *port)
{
    return (struct sockaddr_in){
        AF_INET, htons((uint16_t)strtoul(port, NULL, 10)), {htonl(INADDR_LOOPBACK)}, {0}};
}

static void watch(int socket, int peer)
{
    CHECK(socket >= 0 && socket < SOCKETS);
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    for (; socket_end <= socket; socket_end++)
        polled[socket_end].fd = -1;
    polled[socket] = (struct pollfd){socket, POLLIN, 0};
    peers[socket] = peer;
}

static void join(int client, struct sockaddr_in address)
{
    int server = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(connect(server, (struct sockaddr *)&address, sizeof address) == 0);
    watch(client, server);
    watch(server, client);
}

static void collect(int from, int64_t due_us)
{
    CHECK(newest - oldest < PARCELS - 1);
    struct parcel *parcel = &parcels[newest++ % PARCELS];
    ssize_t size = recv(from, parcel->bytes, PARCEL_BYTES, 0);
    parcel->to = peers[from];
    parcel->due_us = due_us;
    parcel->size = size > 0 ? (size_t)size : 0;
    if (size > 0)
        return;
    polled[from] = polled[peers[from]] = (struct pollfd){.fd = -1};
    parcel = &parcels[newest++ % PARCELS];
    parcel->to = from;
    parcel->due_us = due_us;
    parcel->size = 0;
}

/* Returns how long it is until the next is due. */
static struct timespec deliver(void)
{
    for (; oldest < newest; oldest++) {
        const struct parcel *parcel = &parcels[oldest % PARCELS];
        int64_t wait_us = parcel->due_us - now_us();
        if (wait_us > 0)
            return (struct timespec){wait_us / 1000000, wait_us % 1000000 * 1000};
        if (parcel->size > 0)
            (void)send(parcel->to, parcel->bytes, parcel->size, MSG_NOSIGNAL);
        else
            close(parcel->to);
    }
    return (struct timespec){.tv_sec = 60};
}

int main(int argc, char **argv)
{
    CHECK(argc == 4);
    int64_t delay_us = strtol(argv[3], NULL, 10);
    struct sockaddr_in address = loopback(argv[1]);
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(bind(listener, (struct sockaddr *)&address, sizeof address) == 0);
    CHECK(listen(listener, SOCKETS) == 0);
    watch(listener, -1);
    (void)fputs("listening\n", stderr);

    for (;;) {
        struct timespec wait = deliver();
        CHECK(ppoll(polled, (nfds_t)socket_end, &wait, NULL) >= 0);
        for (int each = listener + 1; each < socket_end; each++)
            if (polled[each].revents != 0)
                collect(each, now_us() + delay_us);
        if (polled[listener].revents != 0)
            join(accept(listener, NULL, NULL), loopback(argv[2]));
    }
}
