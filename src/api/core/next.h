/* next.h - what a step of a call returns: the one thing that happens next.
 *
 * It takes effect on the call's loop. If the step was the office's, that is once the turn is
 * durable. A `result` must last as long as the call, so it borrows nothing from the office. */
#pragma once

#include "base/buffer.h"

struct api_call;
struct next;
struct turn;

/* Runs on the office's thread. It may run again for the same trip, from the same state. */
typedef struct next office_step(struct api_call *call, struct turn *turn);

/* These two run on the call's loop. */
typedef struct next loop_step(struct api_call *call, const void *result);
typedef void reply_writer(struct buffer *out, const void *result);

enum next_kind {
    NEXT_REPLY,
    NEXT_TRIP,     /* To an office again, to do more. */
    NEXT_REDIRECT, /* It is another shard's to decide. */
    NEXT_ON_LOOP,
    NEXT_WAIT, /* Whoever has been given the call will resume it. */
    NEXT_END,  /* The step has answered the exchange itself. */
};

struct next {
    enum next_kind kind;
    int status; /* Before the reply, it is what the record of actions is to expect. */
    const char *code, *detail; /* Of a refusal. */
    const void *result;
    union {
        reply_writer *write; /* The whole body, or a refusal's further members. May be NULL. */
        office_step *decide; /* NULL for the same as on the last trip. */
        loop_step *step;
    };
    uint8_t shard;
    bool waits_for_nodes; /* Until the others have had time to read what the call wrote. */
};

static inline struct next next_reply(int status, reply_writer *write, const void *result)
{
    return (struct next){NEXT_REPLY, status, .result = result, .write = write};
}

static inline struct next next_no_content(void)
{
    return next_reply(204, NULL, NULL);
}

static inline struct next next_refusal(int status, const char *code, const char *detail)
{
    return (struct next){NEXT_REPLY, status, .code = code, .detail = detail};
}

static inline struct next next_with_members(struct next refusal, reply_writer *write,
                                            const void *result)
{
    refusal.write = write;
    refusal.result = result;
    return refusal;
}

static inline struct next next_trip(uint32_t shard, office_step *decide)
{
    return (struct next){NEXT_TRIP, 200, .decide = decide, .shard = (uint8_t)shard};
}

static inline struct next next_redirect(uint32_t shard)
{
    return (struct next){NEXT_REDIRECT, .shard = (uint8_t)shard};
}

static inline struct next next_on_loop(int status, loop_step *step, const void *result)
{
    return (struct next){NEXT_ON_LOOP, status, .result = result, .step = step};
}

/* Adds the body of a reply. In call.c. */
void next_write_body(struct buffer *out, const struct next *reply);
