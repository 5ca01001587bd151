/* call.h - a request on its way through the office.
 *
 * A handler makes one on its loop and sends it. Its `decide` runs on the office's thread and writes
 * the answer, which is sent from the loop once the turn is durable. */
#pragma once

#include "control/names.h"
#include "http/request.h"
#include "office/command.h"
#include "office/turn.h"
#include "sale/purchase.h"
#include "wire/join_request.h"
#include "wire/order_requests.h"

struct api;
struct action_record;
struct api_call;
struct shards;

typedef void api_call_step(struct api_call *call, struct turn *turn);

/* Where a list has got to. */
struct listing {
    uint64_t next;
    size_t found;
};

/* Of a sale's definition, with its quotes. */
struct etag {
    char text[sizeof "\"0123456789abcdef\""];
};

struct api_call {
    struct command command;
    struct api *api;
    struct http_exchange *exchange;
    api_call_step *decide;
    bool is_newcomer; /* A buyer's, and not about an existing order. */
    bool is_delayed;  /* A banned buyer's, and over the rate limit. */

    /* Runs on the loop, after a decision that stands. If it returns true the call is sent again,
     * and otherwise it is answered. May be NULL. */
    bool (*goes_on)(struct api_call *call);

    /* The same, after a 200 and in place of its answer. If it returns true it has answered the
     * exchange itself, and if false it keeps the call, to send again. May be NULL. */
    bool (*takes_over)(struct api_call *call);

    bool lingers; /* Its answer waits until other nodes have had time to read what it wrote. */
    uint8_t home; /* See api_call_redirect. */

    struct action_record *record; /* NULL unless it may go into the record of actions. */

    int status;
    struct buffer reply;
    struct buffer gathered; /* What earlier trips found, for one that goes on. */

    struct arena texts;   /* Owns all the slices below. */
    struct slice subject; /* The path's first parameter: a sale's name or an order's id. */
    struct slice buyer;   /* Empty unless this request's token named one. */
    const struct definition *definition; /* A share, or NULL. */
    void *extra;                         /* From api_call_attach, or NULL. */
    union {
        struct {
            bool has_lines;
            struct purchase purchase;
        };
        struct join_request join;
        struct order_edit edit;
        struct payment_request payment;
        struct extension extension;
        bool restock;
        struct slice if_match;
        struct etag etag;
        enum verdict (*change_sale)(struct sale *sale, const struct rule_context *context);
        struct {
            struct slice buyer;
            struct slice payment_id;
            enum order_status status; /* 0 for any. */
            struct slice prefix;
            unsigned phases; /* As bits. */
            size_t limit;
            struct listing from;
            struct listing reached;
        } list;
    };
};

/* It is bound for the shard of the sale or order in its path, and otherwise for the first. */
struct api_call *api_call_new(const struct http_request *request);

/* Whether it came to the admin port. An empty `buyer` does not say so: a stranger has one too. */
bool api_call_is_from_shop(const struct api_call *call);

/* Zeroed room for inputs that the union has no place for. It is freed with the call. */
void *api_call_attach(struct api_call *call, size_t bytes);

/* Each of these ends the handler's part. If there are `errors`, which may be NULL, they are the
 * answer, and nothing is sent. */
void api_call_change(struct api_call *call, api_call_step *decide,
                     const struct field_errors *errors);
void api_call_read(struct api_call *call, api_call_step *decide, const struct field_errors *errors);

/* For `decide`, in place of an answer: has that shard decide it instead. */
void api_call_redirect(struct api_call *call, uint32_t shard);

/* For `goes_on`: binds it for the next shard. False after the last. One that cannot be reached
 * ends the walk with a 503. */
bool api_call_walk_on(struct api_call *call);

/* The number before the first of its shard's sales. */
static inline uint32_t api_call_sales_start(const struct api_call *call)
{
    return (uint32_t)call->command.shard << SERIAL_BITS;
}

/* For the command channel. */
void api_call_receive(struct command *command);

void api_calls_free(struct command_list *spare);
