/* listener.h - a listening socket, and the sharing of its connections among loops. Any thread. */
#pragma once

#include "http/server.h"

#include <netdb.h>
#include <pthread.h>
#include <stdatomic.h>

struct http_arrival {
    int socket;
    bool is_spare;
};

/* Where one loop is sent its share. */
struct http_inbox {
    struct http_inbox *next;
    struct buffer sockets; /* Of arrivals, under the listener's lock. */
    atomic_size_t load;    /* Sockets sent here and not yet closed. */
    uv_async_t bell;
};

struct http_listener {
    int socket;
    struct http_limits limits;
    struct http_certificate *certificate; /* NULL for plain HTTP. */
    pthread_mutex_t lock;
    struct http_inbox *inboxes;
    char address[NI_MAXHOST + NI_MAXSERV];
};

/* True for the first to join. */
bool http_listener_join(struct http_listener *listener, struct http_inbox *inbox);

/* Nothing more is sent to the inbox once this returns. */
void http_listener_leave(struct http_listener *listener, struct http_inbox *inbox);

/* Sends the socket to the least loaded inbox. False, and the caller keeps it, at the limit. */
bool http_listener_deal(struct http_listener *listener, int socket);

/* Empties the inbox. The caller frees the result. */
struct buffer http_listener_collect(struct http_listener *listener, struct http_inbox *inbox);
