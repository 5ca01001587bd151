/* buyer_lists.c - the operator loads, shows and deletes lists of buyers. */
#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "api/core/sweep.h"
#include "api/core/upload.h"
#include "base/json_writer.h"
#include "control/lists.h"

#include <sys/param.h>

enum { SALES_NAMED_MAX = 20 };

static void write_list(struct buffer *out, const struct buyer_list *list)
{
    buffer_add(out, SLICE("{\"name\":"));
    json_add_string(out, list->name);
    buffer_add(out, SLICE(",\"buyers\":"));
    buffer_add_number(out, (int64_t)list->buyers);
    buffer_add(out, SLICE(",\"loaded_at\":"));
    json_add_time(out, list->loaded_ms);
    buffer_add_byte(out, '}');
}

static void decide_show(struct api_call *call, struct turn *turn)
{
    const struct control *control = turn_control(turn);
    buffer_add(&call->reply, SLICE("{\"lists\":["));
    for (uint32_t i = 0, shown = 0; i < control_count(control, TABLE_LISTS); i++) {
        struct buyer_list list = lists_at(control, i);
        if (list.generation == 0)
            continue;
        if (shown++ > 0)
            buffer_add_byte(&call->reply, ',');
        write_list(&call->reply, &list);
    }
    buffer_add_format(&call->reply, "],\"stored_buyers\":%u}",
                      control_count(control, TABLE_LIST_MEMBERS));
}

void list_buyer_lists(const struct http_request *request)
{
    api_call_read(api_call_new(request), decide_show, NULL);
}

/* Answers if it cannot. */
static bool begin_load(struct api_call *call, struct turn *turn)
{
    struct upload *upload = call->extra;
    struct control *control = turn_control(turn);
    if (!name_is_valid(call->subject)) {
        answer_field_error(call, "name",
                           "must be letters, digits, - and _, starting with a letter or digit");
        return false;
    }
    if (control_count(control, TABLE_LIST_MEMBERS) + upload->row_count > LIST_MEMBERS_MAX ||
        !lists_make_room(control, call->subject, turn->context.undo)) {
        answer_problem(call, 409, "too_many_lists",
                       "There can be 100 lists with 5,000,000 buyers in all, counting both the old "
                       "and the new of one that is being replaced.");
        return false;
    }
    upload->reached.generation =
        lists_begin(control, call->subject, turn->context.now_ms, turn->context.undo);
    upload->reached.has_begun = true;
    return true;
}

static void decide_put(struct api_call *call, struct turn *turn)
{
    struct upload *upload = call->extra;
    struct upload_progress *reached = &upload->reached;
    struct control *control = turn_control(turn);
    *reached = upload->from;
    if (!reached->has_begun && !begin_load(call, turn))
        return;
    if (lists_find(control, call->subject).coming != reached->generation) {
        answer_problem(call, 409, "superseded",
                       "The list was loaded again or deleted while this was being loaded.");
        return;
    }
    for (size_t i = 0; i < UPLOAD_ROWS_A_TRIP && reached->rows.rest.size > 0; i++)
        reached->applied += lists_add(control, reached->generation,
                                      unpack_text(&reached->rows, BUYER_BYTES), turn->context.undo);
    turn_add_work(turn, UPLOAD_ROWS_A_TRIP);
    if (reached->rows.rest.size > 0)
        return;
    call->status = lists_exists(control, call->subject) ? 200 : 201;
    lists_finish(control, call->subject, reached->applied, turn->context.now_ms,
                 turn->context.undo);
    struct buyer_list list = lists_find(control, call->subject);
    write_list(&call->reply, &list);
}

void put_buyer_list(const struct http_request *request)
{
    upload_send(request, buyer_file_read_list, decide_put);
}

/* A deletion first looks through the sales of every shard. */
struct deletion_search {
    struct sweep sweep; /* First, since the sweep takes the call's `extra` for its own. */
    char sales[SALES_NAMED_MAX][SALE_NAME_BYTES + 1];
};

/* A sale that has closed can open again only by being defined again, which checks its lists. */
static size_t note_if_it_uses_list(struct api_call *call, struct turn *turn, struct sale_row sale)
{
    struct deletion_search *search = call->extra;
    const struct eligibility *terms = &sale.state->stock.definition->screening.eligibility;
    bool names_it = slice_equal(terms->allow_list, call->subject) ||
                    slice_equal(terms->deny_list, call->subject);
    if (!names_it || sale_state_scheduled_phase(sale.state, turn->context.now_ms) == PHASE_CLOSED)
        return 0;
    size_t found = search->sweep.reached.found;
    if (found < SALES_NAMED_MAX)
        search->sales[found][slice_copy(sale.name, search->sales[found]).size] = '\0';
    return 1;
}

static void answer_in_use(struct api_call *call, const struct deletion_search *search)
{
    size_t found = search->sweep.reached.found;
    size_t named = MIN(found, SALES_NAMED_MAX);
    struct buffer detail = {0};
    buffer_add_text(&detail, "The list is used by ");
    for (size_t i = 0; i < named; i++)
        buffer_add_format(&detail, "%s%s", i > 0 ? ", " : "", search->sales[i]);
    if (found > named)
        buffer_add_format(&detail, " and %zu more", found - named);
    buffer_add_text(&detail, ". Take it out of each sale's eligibility, or close the sale.");
    answer_start(call, &(struct refusal){409, "list_in_use", buffer_text(&detail)});
    buffer_free(&detail);

    buffer_add(&call->reply, SLICE(",\"sales\":["));
    for (size_t i = 0; i < named; i++)
        buffer_add_format(&call->reply, "%s\"%s\"", i > 0 ? "," : "", search->sales[i]);
    buffer_add_byte(&call->reply, ']');
    answer_end(call);
}

static void decide_delete(struct api_call *call, struct turn *turn)
{
    const struct deletion_search *search = call->extra;
    if (!lists_is_begun(turn_control(turn), call->subject)) {
        answer_problem(call, 404, "not_found", "There is no such list.");
    } else if (search->sweep.reached.found > 0) {
        answer_in_use(call, search);
    } else {
        lists_delete(turn_control(turn), call->subject, turn->context.now_ms, turn->context.undo);
        call->status = 204;
    }
}

void delete_buyer_list(const struct http_request *request)
{
    struct api_call *call = api_call_new(request);
    struct deletion_search *search = api_call_attach(call, sizeof *search);
    search->sweep = (struct sweep){.look = note_if_it_uses_list, .last_step = decide_delete};
    sweep_send(call, NULL);
}
