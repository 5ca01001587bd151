/* sales.c - the operator defines and steers one sale. */
#include "api/answers.h"
#include "api/handlers.h"
#include "base/check.h"
#include "control/lists.h"
#include "control/secrets.h"
#include "sale/schedule.h"
#include "wire/sale_file.h"
#include "wire/standing_json.h"

enum { DEFINITION_BYTES_PER_WORK = 128 };

static void answer_sale(struct errand *errand, const struct turn *turn, const struct sale *sale,
                        enum verdict verdict, struct slice item)
{
    if (!verdict_is_refusal(verdict)) {
        sale_write_json(&errand->reply, sale->name, &sale->standing, turn->moment.now_ms);
        return;
    }
    answer_start_refusal(errand, verdict);
    answer_add_item(errand, item);
    answer_end(errand);
}

static bool list_is_found(struct errand *errand, struct turn *turn, const char *field,
                          struct slice name)
{
    bool exists = lists_exists(turn_lock_above(turn), name);
    turn_unlock_above(turn);
    if (name.size == 0 || exists)
        return true;
    answer_mistake(errand, field, "there is no such list; load it first");
    return false;
}

/* Each in turn, passing over those that cannot take a sale now. */
static uint32_t choose_home(const struct shards *shards, const struct control *first)
{
    uint32_t home = homes_placed(first) % shards_count(shards);
    while (home != 0 && shards_service(shards, home) != SERVICE_SELLING)
        home = (home + 1) % shards_count(shards);
    return home;
}

/* Only the first places a name, so two nodes cannot put it on two shards. */
static bool is_placed_elsewhere(struct errand *errand, struct turn *turn)
{
    if (errand->command.shard != 0)
        return false;
    uint32_t home = find_home(errand, turn);
    if (home == 0)
        home = choose_home(shards_of(errand->api), turn_control(turn));
    if (home == 0)
        return false;
    homes_assign(turn_control(turn), errand->subject, home, turn->moment.undo);
    errand_redirect(errand, home);
    return true;
}

static void decide_put(struct errand *errand, struct turn *turn)
{
    const struct screening *screening = &errand->definition->screening;
    if (!list_is_found(errand, turn, "eligibility.allow_list", screening->eligibility.allow_list) ||
        !list_is_found(errand, turn, "eligibility.deny_list", screening->eligibility.deny_list))
        return;

    struct sale *sale = turn_sale_named(turn, errand->subject);
    if (sale == NULL && is_placed_elsewhere(errand, turn))
        return;
    if (sale == NULL) {
        errand->status = 201;
        sale = turn_new_sale(turn, errand->subject);
    }
    if (sale == NULL) {
        answer_problem(errand, 409, "too_many_sales",
                       "This journal has used all its sale numbers.");
        return;
    }
    struct slice item = {0};
    enum verdict verdict = sale_define(sale, errand->definition, &turn->moment, &item);
    if (!verdict_is_refusal(verdict) && screening->challenge.type != CHALLENGE_NONE)
        secrets_need(turn_control(turn), SECRET_CHALLENGES, turn->moment.dice, turn->moment.undo);
    answer_sale(errand, turn, sale, verdict, item);
    turn_add_work(turn, errand->definition->packed.size / DEFINITION_BYTES_PER_WORK);
}

static enum sale_file_format format_of(const struct http_request *request)
{
    struct slice type = request->headers[HEADER_CONTENT_TYPE];
    bool is_yaml = type.size > 0 && memmem(type.data, type.size, "yaml", 4) != NULL;
    return is_yaml ? SALE_FILE_YAML : SALE_FILE_JSON;
}

void put_sale(const struct http_request *request)
{
    struct errand *errand = errand_new(request);
    struct mistakes mistakes = {0};
    struct sale_file file = {0};
    if (!name_is_valid(errand->subject)) {
        mistakes_add(&mistakes, 0, "id",
                     "the name in the path must be 1 to %d letters, digits, - and _, starting with "
                     "a letter or digit",
                     SALE_NAME_BYTES);
    } else if (sale_file_read(request->body, format_of(request), &file, &mistakes)) {
        if (file.id[0] != '\0' && !slice_is(errand->subject, file.id))
            mistakes_add(&mistakes, 0, "id", "is not the name in the path");
        errand->definition = definition_unpack(buffer_slice(&file.packed));
        CHECK(errand->definition != NULL);
        if (errand->definition->screening.challenge.type == CHALLENGE_TURNSTILE &&
            !turnstile_has_secret())
            mistakes_add(&mistakes, 0, "challenge.type",
                         "turnstile needs the server to be started with ONSALE_TURNSTILE_SECRET");
    }
    buffer_free(&file.packed);
    errand_change(errand, decide_put, &mistakes);
}

static void decide_show(struct errand *errand, struct turn *turn)
{
    struct sale *sale = find_sale(errand, turn);
    if (sale != NULL)
        answer_sale(errand, turn, sale, VERDICT_DONE, (struct slice){0});
}

void show_sale(const struct http_request *request)
{
    errand_read(errand_new(request), decide_show, NULL);
}

static void decide_delete(struct errand *errand, struct turn *turn)
{
    struct sale *sale = find_sale(errand, turn);
    if (sale == NULL)
        return;
    /* A deletion must be alone in its entry: erasing what came before it would change its id. */
    if (sale->unwritten.size > 0) {
        errand->status = 202;
        return;
    }
    enum verdict verdict = turn_delete_sale(turn, sale);
    if (verdict == VERDICT_DONE)
        errand->status = 204;
    else
        answer_sale(errand, turn, sale, verdict, (struct slice){0});
}

static bool is_put_off(struct errand *errand)
{
    return errand->status == 202;
}

void delete_sale(const struct http_request *request)
{
    struct errand *errand = errand_new(request);
    errand->goes_on = is_put_off;
    errand_change(errand, decide_delete, NULL);
}

static void decide_change(struct errand *errand, struct turn *turn)
{
    struct sale *sale = find_sale(errand, turn);
    if (sale != NULL)
        answer_sale(errand, turn, sale, errand->change_sale(sale, &turn->moment),
                    (struct slice){0});
}

static void change_sale(const struct http_request *request,
                        enum verdict (*change)(struct sale *, const struct moment *))
{
    struct errand *errand = errand_new(request);
    errand->change_sale = change;
    errand_change(errand, decide_change, NULL);
}

void pause_sale(const struct http_request *request)
{
    change_sale(request, sale_pause);
}

void resume_sale(const struct http_request *request)
{
    change_sale(request, sale_resume);
}

void close_sale(const struct http_request *request)
{
    change_sale(request, sale_close);
}
