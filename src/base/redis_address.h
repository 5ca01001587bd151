/* redis_address.h - what a redis:// URL says. No error repeats any of the URL's secrets. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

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
    bool allows_plaintext; /* Even to another machine. */
};

/* redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE][?PARAMETERS], with percent-encoding. */
bool redis_address_read(struct slice url, struct redis_address *address, struct error *err);

/* The steps of that, for a URL that says more. The first starts the address afresh, and the second
 * takes what it reads off `rest`. */
bool redis_scheme_read(struct slice scheme, struct redis_address *address, struct error *err);
bool redis_credentials_take(struct slice *rest, struct redis_address *address, struct error *err);
bool redis_host_read(struct slice text, struct redis_address *address);
bool redis_database_read(struct slice text, struct redis_address *address);
bool redis_part_read(struct slice text, char part[REDIS_PART_BYTES]);
bool redis_switch_read(struct slice name, struct slice value, bool *is_on, struct error *err);

/* Reads a parameter that any Redis URL may have. An error lists `others` before those. */
bool redis_parameter_read(struct slice name, struct slice value, struct redis_address *address,
                          const char *others, struct error *err);

/* False if a password and orders would cross a network in the clear, and nobody has said so. */
bool redis_address_is_private(const struct redis_address *address, struct error *err);
