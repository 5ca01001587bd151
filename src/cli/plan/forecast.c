#include "cli/plan/forecast.h"

#include "cli/plan/checkout.h"
#include "sale/room/presence.h"

#include <math.h>
#include <sys/param.h>

/* How web/buyer/watch.js asks. Its jitter makes a delay a quarter longer on average. */
#define JITTER 1.25
#define OPENING_SECONDS 0.4
#define STATE_SECONDS 2.5
#define PLACE_SECONDS 1.25
#define STREAMING_SECONDS 75.0

/* Measured in docs/performance.md. */
enum { ORDER_BYTES = 164, PLACE_BYTES = 99, STREAM_BYTES = 658 };

/* Assumed. docs/planning.md gives the reasons. */
enum {
    ARRIVAL_SECONDS = 60,
    PRESS_SECONDS = 2,
    CLEARING_SECONDS = 5,
    POLLING_ONE_IN = 10,
    REPLY_BYTES = 500,
    REPLY_ITEM_BYTES = 60,
    SOCKET_BYTES = 8000,
    PROGRAM_BYTES = 100 * 1000 * 1000,
    NODE_REQUESTS = 50 * 1000,
    NODE_CONNECTIONS = 250 * 1000,
    JOURNAL_ORDERS = 10 * 1000,
    BENCH_PERCENT = 70,
    SLOW_P99_MS = 1000,
};

struct forecast {
    const struct scenario *given;
    struct worksheet *sheet;
    double crowd;
    bool has_room;
    double arrival_seconds;
    double winners;
    double page_total_bytes;

    /* Each is for a second. */
    double order_rate;
    double peak_rate;
    double clearing_rate; /* What answers the opening's burst in time. */
    double steady_rate;
    double cdn_steady_rate;
    double node_rate;
    double journal_rate;

    double nodes;
};

#define STEP(id, label, unit, value, ...) \
    worksheet_add(plan->sheet, (struct step){id, label, unit, value}, __VA_ARGS__)
#define NOTE(...) worksheet_say(plan->sheet->notes, __VA_ARGS__)
#define VERDICT(...) worksheet_say(plan->sheet->verdict, __VA_ARGS__)

static double stock_of(const struct definition *sale)
{
    int64_t units = 0;
    for (size_t i = 0; i < sale->item_count; i++)
        units += sale->items[i].stock;
    return (double)MIN(units, sale->capacity);
}

static void count_winners(struct forecast *plan)
{
    double stock = plan->given->stock > 0 ? plan->given->stock : stock_of(plan->given->sale);
    plan->sheet->section = "The sale";
    plan->winners = STEP("winners", "Winners", UNIT_COUNT, MIN(plan->crowd, stock),
                         "the lesser of %s buyers and %s units", SHOW(plan->crowd), SHOW(stock));
    NOTE("Each winner takes one unit, which makes the most orders.");
}

static void weigh_page(struct forecast *plan)
{
    const struct scenario *given = plan->given;
    bool is_given = given->page_bytes > 0;
    double page = is_given ? given->page_bytes : given->baked_bytes;
    plan->sheet->section = "The page";
    double visit = STEP("page_bytes", "One visit", UNIT_BYTES, page + given->image_bytes,
                        "%s %s%s%s", SHOW_BYTES(page), is_given ? "as given" : "baked and gzipped",
                        given->image_bytes > 0 ? " + a picture of " : "",
                        given->image_bytes > 0 ? SHOW_BYTES(given->image_bytes) : "");
    plan->page_total_bytes =
        STEP("page_total_bytes", "The whole crowd", UNIT_BYTES, plan->crowd * visit,
             "%s buyers × %s", SHOW(plan->crowd), SHOW_BYTES(visit));
    if (given->links_picture && !is_given && given->image_bytes == 0)
        VERDICT("The picture is a link, so its weight is unknown and NOT counted. It may be most "
                "of the page: give --image-bytes.");
    NOTE("The crowd loads the page once each, within %s s (--arrival-seconds).",
         SHOW(plan->arrival_seconds));
}

static void count_steady_requests(struct forecast *plan)
{
    double crowd = plan->crowd;
    double polling = plan->has_room ? crowd / POLLING_ONE_IN : crowd;
    double states = STEP("state_per_second", "Polls of the state", UNIT_PER_SECOND,
                         polling / STATE_SECONDS, "%s pages ÷ %g s", SHOW(polling), STATE_SECONDS);
    double own =
        STEP("arrivals_per_second", "Arrivals' own requests", UNIT_PER_SECOND,
             crowd * 2 / plan->arrival_seconds, "%s buyers × 2 (%s) ÷ %s s", SHOW(crowd),
             plan->has_room ? "/me, a stream" : "/state, /me", SHOW(plan->arrival_seconds));
    if (plan->has_room) {
        double streaming = crowd - polling;
        double present_seconds =
            JITTER * (double)presence_poll_ms(&plan->given->sale->queue) / 1000;
        own += STEP("room_per_second", "The waiting room", UNIT_PER_SECOND,
                    polling / PLACE_SECONDS + streaming / present_seconds +
                        streaming / STREAMING_SECONDS,
                    "%s polling ÷ %g s + %s streaming ÷ %.3g s and ÷ %g s", SHOW(polling),
                    PLACE_SECONDS, SHOW(streaming), present_seconds, STREAMING_SECONDS);
        NOTE("One buyer in %d cannot hold a stream, and polls as if at the front.", POLLING_ONE_IN);
    }
    double pages = crowd / plan->arrival_seconds;
    plan->steady_rate =
        STEP("steady_per_second", "Steady, with no CDN", UNIT_PER_SECOND, pages + states + own,
             "%s pages + %s polls + %s others", SHOW(pages), SHOW(states), SHOW(own));
    bool caches = plan->given->sale->cache_state;
    if (caches)
        NOTE("Since cache_state is on, the opening is sized for a CDN that keeps the state.");
    double uncached = caches ? 0 : states;
    plan->cdn_steady_rate = STEP("steady_cdn_per_second", "Steady, behind a CDN", UNIT_PER_SECOND,
                                 uncached + own, "%s polls (cache_state is %s) + %s others",
                                 SHOW(uncached), caches ? "on" : "off", SHOW(own));
}

/* The poll at the opening has a random `v` even with cache_state, so no CDN can answer it. */
static void count_opening_requests(struct forecast *plan)
{
    const struct queue_terms *queue = &plan->given->sale->queue;
    double crowd = plan->crowd;
    double rate = STEP("opening_state_per_second", "The poll at the opening", UNIT_PER_SECOND,
                       crowd / OPENING_SECONDS, "%s pages ÷ %g s, never cached", SHOW(crowd),
                       OPENING_SECONDS);
    bool all_press = queue->method != QUEUE_SHUFFLE; /* A shuffle's buyers have joined by then. */
    double presses = all_press ? crowd : 0;
    if (plan->has_room)
        presses += MIN(plan->winners, (double)queue->admit_per_second * PRESS_SECONDS);
    double press_rate =
        STEP("presses_per_second", queue->method == QUEUE_ARRIVAL ? "Joins and orders" : "Orders",
             UNIT_PER_SECOND, presses / PRESS_SECONDS, "%s%s ÷ an assumed %d s", SHOW(presses),
             all_press ? " presses" : " admitted", PRESS_SECONDS);
    plan->peak_rate = STEP("peak_per_second", "Peak", UNIT_PER_SECOND, rate + press_rate, "%s + %s",
                           SHOW(rate), SHOW(press_rate));
    plan->clearing_rate = STEP("clearing_per_second", "To clear that burst", UNIT_PER_SECOND,
                               (crowd + presses) / CLEARING_SECONDS + plan->cdn_steady_rate,
                               "%s requests ÷ %d s + %s steady", SHOW(crowd + presses),
                               CLEARING_SECONDS, SHOW(plan->cdn_steady_rate));
    NOTE("The opening's burst may take %d s to answer, so nodes are not sized for the peak itself.",
         CLEARING_SECONDS);
}

static void size_network(struct forecast *plan)
{
    double reply = REPLY_BYTES + REPLY_ITEM_BYTES * (double)plan->given->sale->item_count;
    double api_rate = plan->steady_rate - plan->crowd / plan->arrival_seconds;
    plan->sheet->section = "Bandwidth from your servers";
    double bare = STEP("bits_per_second", "With no CDN", UNIT_BITS_PER_SECOND,
                       (plan->page_total_bytes / plan->arrival_seconds + api_rate * reply) * 8,
                       "(%s ÷ %s s + %s replies × %s) × 8", SHOW_BYTES(plan->page_total_bytes),
                       SHOW(plan->arrival_seconds), SHOW(api_rate), SHOW_BYTES(reply));
    double cdn = STEP("cdn_bits_per_second", "Behind a CDN", UNIT_BITS_PER_SECOND,
                      plan->cdn_steady_rate * reply * 8, "%s replies × %s × 8",
                      SHOW(plan->cdn_steady_rate), SHOW_BYTES(reply));
    double opening = STEP("opening_bits_per_second", "At the opening, either way",
                          UNIT_BITS_PER_SECOND, plan->clearing_rate * reply * 8,
                          "%s replies × %s × 8", SHOW(plan->clearing_rate), SHOW_BYTES(reply));
    NOTE("A reply is %s with its headers. TLS handshakes are not counted.", SHOW_BYTES(reply));
    VERDICT("Requests peak at %s a second. Allow %s with no CDN or %s behind one, and either way "
            "%s at the opening.",
            SHOW(plan->peak_rate), quantity_show(bare, UNIT_BITS_PER_SECOND).text,
            quantity_show(cdn, UNIT_BITS_PER_SECOND).text,
            quantity_show(opening, UNIT_BITS_PER_SECOND).text);
}

static void rate_node(struct forecast *plan)
{
    const struct bench_result *bench = &plan->given->bench;
    plan->node_rate = NODE_REQUESTS;
    plan->journal_rate = JOURNAL_ORDERS;
    if (bench->requests_per_second == 0) {
        NOTE("A node answers %s requests a second, and the journal takes %s orders. Rehearse with "
             "`onsale bench`, and give its result as --bench.",
             SHOW(NODE_REQUESTS), SHOW(JOURNAL_ORDERS));
        return;
    }
    bool has_knee = bench->knee_per_second > 0;
    double measured = has_knee ? bench->knee_per_second : bench->requests_per_second;
    plan->node_rate =
        STEP("node_per_second", "One node answers", UNIT_PER_SECOND, measured * BENCH_PERCENT / 100,
             "%d%% of the bench's %s%s", BENCH_PERCENT, has_knee ? "knee at " : "", SHOW(measured));
    NOTE("The bench ran against one node.%s",
         has_knee ? "" : " It found no knee, so the node may be able to do more.");
    if (bench->orders_per_second >= 1) {
        double orders = MIN(bench->orders_per_second, measured);
        plan->journal_rate = STEP("journal_per_second", "The journal takes", UNIT_PER_SECOND,
                                  orders * BENCH_PERCENT / 100, "%d%% of the bench's %s orders",
                                  BENCH_PERCENT, SHOW(orders));
    } else {
        plan->journal_rate = MIN(JOURNAL_ORDERS, plan->node_rate);
        NOTE("The bench placed next to no orders, so the journal's %s a second is a guess.",
             SHOW(plan->journal_rate));
    }
    if (!has_knee && bench->p99_ms > SLOW_P99_MS)
        VERDICT("The bench's p99 was %s ms, so its rate is already too much for a node. Find the "
                "knee with a ramp, and plan again.",
                SHOW(bench->p99_ms));
}

static void count_nodes(struct forecast *plan)
{
    plan->sheet->section = "Nodes";
    rate_node(plan);
    double rate = MAX(plan->clearing_rate, plan->steady_rate);
    double busy =
        STEP("nodes_for_requests", "For requests", UNIT_COUNT, ceil(rate / plan->node_rate),
             "%s a second ÷ %s each, rounded up", SHOW(rate), SHOW(plan->node_rate));
    double full = STEP("nodes_for_connections", "For connections", UNIT_COUNT,
                       ceil(plan->crowd / NODE_CONNECTIONS), "%s ÷ an assumed %s each, rounded up",
                       SHOW(plan->crowd), SHOW(NODE_CONNECTIONS));
    plan->nodes = STEP("nodes", "Nodes", UNIT_COUNT, MAX(busy, full), "the greater of %s and %s",
                       SHOW(busy), SHOW(full));

    plan->order_rate = plan->journal_rate;
    if (!plan->has_room)
        return;
    plan->order_rate = MIN(plan->order_rate, (double)plan->given->sale->queue.admit_per_second);
    double joining = STEP("joining_seconds", "All can join the room in", UNIT_SECONDS,
                          plan->crowd / plan->journal_rate, "%s ÷ the journal's %s a second",
                          SHOW(plan->crowd), SHOW(plan->journal_rate));
    bool shuffles = plan->given->sale->queue.method == QUEUE_SHUFFLE;
    if (joining > (shuffles ? plan->arrival_seconds : CLEARING_SECONDS))
        VERDICT("Joining takes %s s, which more nodes do not shorten. %s the crowd in at least "
                "that long before the opening.",
                SHOW(joining), shuffles ? "Invite" : "Use method: shuffle, and invite");
}

static void size_memory(struct forecast *plan)
{
    double places = plan->has_room ? plan->crowd : 0;
    double connections = ceil(plan->crowd / plan->nodes);
    plan->sheet->section = "Memory on each node";
    double sale = STEP("sale_bytes", "The sale", UNIT_BYTES,
                       plan->winners * ORDER_BYTES + places * PLACE_BYTES,
                       "%s orders × %d bytes + %s places × %d bytes", SHOW(plan->winners),
                       ORDER_BYTES, SHOW(places), PLACE_BYTES);
    double sockets = STEP("connections_bytes", "Connections", UNIT_BYTES,
                          connections * (STREAM_BYTES + SOCKET_BYTES),
                          "%s × (%d bytes + an assumed %s in the kernel)", SHOW(connections),
                          STREAM_BYTES, SHOW_BYTES(SOCKET_BYTES));
    double all = STEP("memory_bytes", "In all", UNIT_BYTES, sale + sockets + PROGRAM_BYTES,
                      "%s + %s + an assumed %s for the rest", SHOW_BYTES(sale), SHOW_BYTES(sockets),
                      SHOW_BYTES(PROGRAM_BYTES));
    if (plan->nodes == 1)
        VERDICT("One node with %s of memory is enough. To survive its loss, run two on PostgreSQL "
                "or Redis.",
                SHOW_BYTES(all));
    else
        VERDICT("Run %s nodes and a spare, with %s of memory each, on PostgreSQL or Redis.",
                SHOW(plan->nodes), SHOW_BYTES(all));
    VERDICT("Check each with `onsale doctor --crowd %.0f`.", connections);
}

struct keeping_up forecast_work_out(const struct scenario *scenario, struct worksheet *sheet)
{
    struct forecast plan = {
        .given = scenario,
        .sheet = sheet,
        .crowd = scenario->crowd,
        .has_room = scenario->sale->queue.method != QUEUE_NONE,
        .arrival_seconds =
            scenario->arrival_seconds > 0 ? scenario->arrival_seconds : ARRIVAL_SECONDS,
    };
    count_winners(&plan);
    weigh_page(&plan);
    sheet->section = "Requests";
    count_steady_requests(&plan);
    count_opening_requests(&plan);
    size_network(&plan);
    count_nodes(&plan);
    size_memory(&plan);
    return checkout_work_out(scenario, plan.winners, plan.order_rate, sheet);
}
