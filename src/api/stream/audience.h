/* audience.h - those who follow one sale on one loop. Only on that loop's thread.
 *
 * The rules notify nobody. An audience watches the sale's posted state on the board, and asks the
 * office about its buyers in rounds, so it shows only what is durable, whichever node wrote it. */
#pragma once

#include "api/core/command_channel.h"
#include "base/map.h"
#include "http/stream.h"
#include "wire/me_json.h"

#include <sys/queue.h>

enum { ROUND_LOOKS = 256 };

/* One open stream. */
struct tab {
    struct http_stream_owner owner; /* First, so that one leads to the other. */
    struct http_stream *stream;
    struct follower *follower;
    LIST_ENTRY(tab) in_follower;
    TAILQ_ENTRY(tab) in_audience;
    double token_ends_ms;
    uint64_t state_number; /* The audience's, when this tab was last told. */
    int64_t told_ms;       /* The state or a heartbeat. */
    bool has_me;
};

/* How soon after a change in the sale a buyer is looked at again. */
enum pace { PACE_AT_ONCE, PACE_FRONT, PACE_BACK, PACE_COUNT, PACE_IN_ROUND = PACE_COUNT };

/* One buyer, with all their tabs. It outlives them while it is in a round. */
struct follower {
    struct audience *audience;
    LIST_HEAD(, tab) tabs;
    size_t tab_count;
    TAILQ_ENTRY(follower) in_line;
    enum pace pace;
    uint64_t edition; /* The audience's, when this buyer was last looked at. */
    int64_t looked_ms;

    /* Of the last `me` that was sent. */
    int64_t sent_ms;
    int64_t position;
    uint64_t hash;
    uint64_t firm_hash;

    struct slice buyer; /* Never changes, so the office may read it. */
    char buyer_bytes[];
};

/* Whoever was looked at longest ago is first, so if the first is not due, nobody is. */
struct pace_line {
    TAILQ_HEAD(, follower) followers;
    int64_t count;
};

struct look {
    struct follower *follower;
    bool is_request; /* A stream has just been opened, which shows that the buyer is there. */
    struct me_view view;
};

/* One trip to the office. */
struct round {
    struct command command;
    struct look looks[ROUND_LOOKS];
    size_t count; /* 0 unless it is out. */
    size_t answered;
    struct arena views; /* What the looks found. */
};

/* Times are by the steady clock, apart from a token's end. */
struct audience {
    struct round round; /* First, so that its command leads here. */
    struct buffer name;
    uint8_t shard;
    struct map followers;
    struct pace_line lines[PACE_COUNT];
    TAILQ_HEAD(, tab) tabs; /* Whichever was told longest ago is first. */
    int64_t tab_count;
    struct buffer message;

    const struct sale_state *latest; /* A share. */
    uint64_t edition;                /* Counts the reasons to look at buyers again. */
    uint64_t urgent_edition;         /* The last for which nobody should wait. */

    /* The state that the tabs have, or are being told. */
    const struct sale_state *shown; /* A share, unless it is `latest`. */
    uint64_t state_number;
    uint64_t stage;
    uint64_t figures_hash;
    int64_t shown_ms;
};

/* audience.c */

/* Process-wide, as connections are. */
size_t audience_all_tabs(void);

struct audience *audience_new(struct slice name);
void audience_free(struct audience *audience); /* Once it has no followers. */

size_t audience_tabs_of(const struct audience *audience, struct slice buyer);

/* Answers the exchange with a stream. The audience must have watched the board. */
void audience_add(struct audience *audience, struct http_exchange *exchange, struct slice buyer,
                  double token_ends_ms);

void audience_dismiss(struct audience *audience);

/* Ends the stream instead if its token has expired, which may free the tab and its follower. */
void tab_send(struct tab *tab, struct slice message);

/* Frees the tab, and its follower if that has no other and is not in a round. */
void tab_end(struct tab *tab);

/* Moves it to the end of a line, or frees it if it has no tabs and is not going into a round. */
void follower_move(struct follower *follower, enum pace pace);

/* state.c */

/* False if the sale is no more. */
bool audience_watch(struct audience *audience, struct board *board);

/* The `state` event. It is borrowed until the audience's next message. */
struct slice audience_state_event(struct audience *audience);

/* Sends states and heartbeats to a bounded number of tabs. True if more are due. */
bool audience_tell(struct audience *audience);

/* round.c */

/* Sends a round, if none is out and somebody is due. */
void round_send(struct audience *audience, struct command_channel *channel);

/* Passes on what the round found. False if the office could not answer it. */
bool round_receive(struct audience *audience);
