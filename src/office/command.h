/* command.h - something for the office to decide. Its sender owns it, and leaves it alone from
 * posting it until it comes back. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct turn;
struct command_sender;

enum command_outcome {
    COMMAND_UNAVAILABLE, /* The journal cannot be written, or is not yet read. Ignore any answer. */
    COMMAND_OVERLOADED,  /* Too many were waiting. It was not run. */
    COMMAND_DECIDED,     /* Its answer, and all that the answer rests on, is durable. */
};

struct command {
    struct command *next;
    struct command_sender *sender;

    /* Runs on the office's thread, and leaves its answer in the sender's own struct around the
     * command. If the turn is taken back it runs again, so it must start its answer afresh. */
    void (*decide)(struct command *command, struct turn *turn);

    /* Runs a few commands earlier, to start fetching what `decide` will need from memory. It
     * records nothing, and may be NULL. */
    void (*prefetch)(struct command *command, struct turn *turn);
    bool only_reads; /* Then it can be answered while the journal cannot be written. */
    uint8_t shard;   /* Whose office a command channel takes it to. */
    enum command_outcome outcome;
};

/* The shop's commands go first in each turn, and have their own allowance of waiting. */
enum lane { LANE_SHOP, LANE_BUYERS, LANE_COUNT };

/* A zeroed list is empty. */
struct command_list {
    struct command *first;
    struct command *last;
    size_t count;
};

struct command_sender {
    /* Takes back commands that are finished with. Any thread may call it; it must not block. */
    void (*deliver)(struct command_sender *sender, struct command_list *commands);
};

static inline void command_list_add(struct command_list *list, struct command *command)
{
    command->next = NULL;
    *(list->count++ == 0 ? &list->first : &list->last->next) = command;
    list->last = command;
}

/* Adds it at the front. */
static inline void command_list_push(struct command_list *list, struct command *command)
{
    command->next = list->first;
    list->first = command;
    if (list->count++ == 0)
        list->last = command;
}

/* NULL if it is empty. */
static inline struct command *command_list_take(struct command_list *list)
{
    if (list->count == 0)
        return NULL;
    struct command *command = list->first;
    list->first = command->next;
    list->count--;
    return command;
}

/* Moves all of `more` to the end of `list`. */
static inline void command_list_join(struct command_list *list, struct command_list *more)
{
    if (more->count == 0)
        return;
    *(list->count == 0 ? &list->first : &list->last->next) = more->first;
    list->last = more->last;
    list->count += more->count;
    *more = (struct command_list){0};
}
