/* sale_listing.c - the sales, by phase and by the start of their name. */
#include "api/core/handlers.h"
#include "api/core/listing.h"
#include "api/core/query.h"
#include "wire/state_json.h"

enum {
    ALL_PHASES = (1 << (PHASE_CLOSED + 1)) - 1,
    FINISHED_PHASES = 1 << PHASE_SOLD_OUT | 1 << PHASE_CLOSED,
};

static void add_sale_if_wanted(struct api_call *call, struct sale_row row, int64_t now_ms)
{
    if ((call->list.phases & 1U << sale_state_phase(row.state, now_ms)) == 0 ||
        !slice_starts_with(row.name, call->list.prefix))
        return;
    listing_start_row(call);
    sale_write_summary_json(&call->reply, row.name, row.state, now_ms);
}

static void decide_sales(struct api_call *call, struct turn *turn)
{
    struct listing *reached = &call->list.reached;
    *reached = call->list.from;
    bool is_live = (call->list.phases & FINISHED_PHASES) == 0;
    uint32_t last = turn_last_sale_number(turn);
    size_t looks = 0;
    for (; reached->next < last && listing_has_room(call, looks); looks++, reached->next++) {
        uint32_t number = (uint32_t)reached->next + 1;
        if (is_live && !turn_may_be_live(turn, number))
            continue;
        bool is_absent = false;
        struct sale_row row = turn_walk_to_row(turn, number, looks == 0, &is_absent);
        if (is_absent)
            continue;
        if (row.state == NULL)
            break;
        add_sale_if_wanted(call, row, turn->context.now_ms);
        looks += LOOKS_PER_WORK;
    }
    if (reached->next >= last)
        reached->next = LIST_ENDED;
    turn_add_work(turn, looks / LOOKS_PER_WORK);
}

/* 0 if one of them is not a phase. */
static unsigned read_phases(struct slice text)
{
    unsigned phases = 0;
    for (size_t start = 0, end = 0; end <= text.size; end++) {
        if (end < text.size && text.data[end] != ',')
            continue;
        enum phase phase = 0;
        struct slice name = {text.data + start, end - start};
        while (phase <= PHASE_CLOSED && !slice_is(name, phase_name(phase)))
            phase++;
        if (phase > PHASE_CLOSED)
            return 0;
        phases |= 1U << phase;
        start = end + 1;
    }
    return phases;
}

static bool gather_sales(struct api_call *call)
{
    return listing_gather(call, "sales", SALE_CURSOR_BITS);
}

void list_sales(const struct http_request *request)
{
    static const char *const parameters[] = {"limit", "after", "phase", "prefix", NULL};
    struct field_errors errors = {0};
    struct api_call *call =
        listing_start(request, parameters, gather_sales, SALE_CURSOR_BITS, &errors);
    struct slice phases;
    call->list.prefix = SLICE("");
    query_text(request, "prefix", &call->texts, &call->list.prefix, &errors);
    call->list.phases = query_text(request, "phase", &call->texts, &phases, &errors)
                            ? read_phases(phases)
                            : ALL_PHASES;
    if (call->list.phases == 0)
        field_errors_add(
            &errors, 0, "phase",
            "must be scheduled, open, paused, all_held, sold_out or closed, or several "
            "with commas between");
    api_call_read(call, decide_sales, &errors);
}
