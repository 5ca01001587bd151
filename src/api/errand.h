/* errand.h - a request on its way through the office.
 *
 * A handler makes one on its loop and sends it. Its `decide` runs on the office's thread and writes
 * the answer, which is sent from the loop once the turn is durable. */
#pragma once

#include "http/request.h"
#include "office/command.h"
#include "office/turn.h"
#include "sale/claim.h"
#include "wire/order_requests.h"

struct api;
struct errand;

typedef void errand_step(struct errand *errand, struct turn *turn);

/* Where a list has got to. */
struct listing {
    uint64_t next;
    size_t found;
};

struct errand {
    struct command command;
    struct api *api;
    struct http_exchange *exchange;
    errand_step *decide;
    bool is_newcomer; /* A buyer's, and not about an existing order. */
    bool is_delayed;  /* A banned buyer's, and over the rate limit. */

    /* Runs on the loop, after a decision that stands. If it returns true the errand is sent again,
     * and otherwise it is answered. May be NULL. */
    bool (*goes_on)(struct errand *errand);

    int status;
    struct buffer reply;
    struct buffer gathered; /* What earlier trips found, for one that goes on. */

    struct arena texts;   /* Owns all the slices below. */
    struct slice subject; /* The path's first parameter: a sale's name or an order's id. */
    struct slice buyer;   /* Empty on the admin port. */
    const struct definition *definition; /* A share, or NULL. */
    void *extra;                         /* From errand_attach, or NULL. */
    union {
        struct {
            bool has_lines;
            struct claim claim;
        };
        struct order_edit edit;
        struct payment_request payment;
        struct extension extension;
        bool restock;
        enum verdict (*change_sale)(struct sale *sale, const struct moment *moment);
        struct {
            struct slice buyer;
            struct slice payment_id;
            enum order_status status; /* 0 for any. */
            size_t limit;
            struct listing from;
            struct listing reached;
        } list;
    };
};

struct errand *errand_new(const struct http_request *request);

/* Zeroed room for inputs that the union has no place for. It is freed with the errand. */
void *errand_attach(struct errand *errand, size_t bytes);

/* Each of these ends the handler's part. If there are `mistakes`, which may be NULL, they are the
 * answer, and nothing is sent. */
void errand_change(struct errand *errand, errand_step *decide, const struct mistakes *mistakes);
void errand_read(struct errand *errand, errand_step *decide, const struct mistakes *mistakes);

/* For the courier. */
void errand_receive(struct command *command);

void errands_free(struct command_list *spare);
