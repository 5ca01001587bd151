/* redis_link.h - from a redis:// URL to a connection. No error repeats any of the URL's secrets. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum { REDIS_PART_BYTES = 512 };

struct redis_address {
    char host[REDIS_PART_BYTES];
    char user[REDIS_PART_BYTES];     /* Empty for the default user. */
    char password[REDIS_PART_BYTES]; /* Empty if there is none. */
    int port;
    int database;
    bool uses_tls;
    char ca_file[REDIS_PART_BYTES];          /* Empty for the system's authorities. */
    char certificate_file[REDIS_PART_BYTES]; /* The client's; empty if there is none. */
    char key_file[REDIS_PART_BYTES];
};

struct redisContext;

/* redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], with percent-encoding. */
bool redis_address_read(struct slice url, struct redis_address *address, struct error *err);

/* The steps of that, for a URL that says more. The first starts the address afresh, and the second
 * takes what it reads off `rest`. */
bool redis_scheme_read(struct slice scheme, struct redis_address *address, struct error *err);
bool redis_credentials_take(struct slice *rest, struct redis_address *address, struct error *err);
bool redis_host_read(struct slice text, struct redis_address *address);
bool redis_database_read(struct slice text, struct redis_address *address);
bool redis_part_read(struct slice text, char part[REDIS_PART_BYTES]);

/* A blocking connection that has signed in and chosen its database, or NULL. Connecting, and each
 * later read or write, may take `timeout_ms`. End it with redisFree. */
struct redisContext *redis_link_open(const struct redis_address *address, int64_t timeout_ms,
                                     struct error *err);
bool redis_link_set_timeout(struct redisContext *link, int64_t timeout_ms);

/* Each adds one argument to a command that is being written. The last is "LABEL:BYTES". */
void redis_add_argument(struct buffer *command, struct slice bytes);
void redis_add_number(struct buffer *command, int64_t number);
void redis_add_labelled(struct buffer *command, int64_t label, struct slice bytes);
