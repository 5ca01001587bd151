/* buyer_lists.c - the operator loads, shows and deletes lists of buyers. */
#include "api/answers.h"
#include "api/handlers.h"
#include "api/upload.h"
#include "base/json_text.h"
#include "control/lists.h"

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

static void decide_show(struct errand *errand, struct turn *turn)
{
    const struct control *control = turn_control(turn);
    buffer_add(&errand->reply, SLICE("{\"lists\":["));
    for (uint32_t i = 0, shown = 0; i < control_count(control, TABLE_LISTS); i++) {
        struct buyer_list list = lists_at(control, i);
        if (list.generation == 0)
            continue;
        if (shown++ > 0)
            buffer_add_byte(&errand->reply, ',');
        write_list(&errand->reply, &list);
    }
    buffer_add_format(&errand->reply, "],\"stored_buyers\":%u}",
                      control_count(control, TABLE_LIST_MEMBERS));
}

void list_buyer_lists(const struct http_request *request)
{
    errand_read(errand_new(request), decide_show, NULL);
}

/* Answers if it cannot. */
static bool begin_load(struct errand *errand, struct turn *turn)
{
    struct upload *upload = errand->extra;
    struct control *control = turn_control(turn);
    if (!name_is_valid(errand->subject)) {
        answer_mistake(errand, "name",
                       "must be letters, digits, - and _, starting with a letter or digit");
        return false;
    }
    bool is_new = control_get(control, TABLE_LISTS, errand->subject).size == 0;
    if ((is_new && control_count(control, TABLE_LISTS) == LISTS_MAX) ||
        control_count(control, TABLE_LIST_MEMBERS) + upload->row_count > LIST_MEMBERS_MAX) {
        answer_problem(errand, 409, "too_many_lists",
                       "There can be 100 lists with 5,000,000 buyers in all, counting both the old "
                       "and the new of one that is being replaced.");
        return false;
    }
    upload->reached.generation =
        lists_begin(control, errand->subject, turn->moment.now_ms, turn->moment.undo);
    upload->reached.has_begun = true;
    return true;
}

static void decide_put(struct errand *errand, struct turn *turn)
{
    struct upload *upload = errand->extra;
    struct upload_progress *reached = &upload->reached;
    struct control *control = turn_control(turn);
    *reached = upload->from;
    if (!reached->has_begun && !begin_load(errand, turn))
        return;
    if (lists_find(control, errand->subject).coming != reached->generation) {
        answer_problem(errand, 409, "superseded",
                       "The list was loaded again or deleted while this was being loaded.");
        return;
    }
    for (size_t i = 0; i < UPLOAD_ROWS_A_TRIP && reached->rows.rest.size > 0; i++)
        reached->applied += lists_add(control, reached->generation,
                                      unpack_text(&reached->rows, BUYER_BYTES), turn->moment.undo);
    turn_add_work(turn, UPLOAD_ROWS_A_TRIP);
    if (reached->rows.rest.size > 0)
        return;
    errand->status = lists_exists(control, errand->subject) ? 200 : 201;
    lists_finish(control, errand->subject, reached->applied, turn->moment.now_ms,
                 turn->moment.undo);
    struct buyer_list list = lists_find(control, errand->subject);
    write_list(&errand->reply, &list);
}

void put_buyer_list(const struct http_request *request)
{
    upload_send(request, buyer_file_read_list, decide_put);
}

static void decide_delete(struct errand *errand, struct turn *turn)
{
    if (lists_delete(turn_control(turn), errand->subject, turn->moment.undo))
        errand->status = 204;
    else
        answer_problem(errand, 404, "not_found", "There is no such list.");
}

void delete_buyer_list(const struct http_request *request)
{
    errand_change(errand_new(request), decide_delete, NULL);
}
