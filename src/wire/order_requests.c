#include "wire/order_requests.h"

#include "wire/body.h"

#include <stdio.h>

enum { AMOUNT_TEXT_BYTES = 32 };

static void read_wish(const struct body *body, struct wish *wish)
{
    *wish = (struct wish){0};
    body_text(body, "item", 1, SALE_NAME_BYTES, &wish->item);
    if (!body_number(body, "quantity", 1, QUANTITY_MAX, &wish->quantity))
        body_require(body, "quantity");
}

static void read_line(const struct body *body, json_t *object, struct basket *basket)
{
    static const char *const fields[] = {"item", "quantity", NULL};
    char path[32];
    (void)snprintf(path, sizeof path, json_is_object(object) ? "lines[%zu]." : "lines[%zu]",
                   basket->count);
    struct body line = {object, path, body->texts, body->mistakes};
    struct wish *wish = &basket->wishes[basket->count];
    body_check_fields(&line, fields);
    body_require(&line, "item");
    read_wish(&line, wish);
    for (size_t i = 0; i < basket->count && wish->item.size > 0; i++)
        if (slice_equal(basket->wishes[i].item, wish->item))
            body_mistake(&line, "item", "is in the basket twice");
    basket->count++;
}

static void read_lines(const struct body *body, json_t *lines, struct basket *basket)
{
    size_t count = json_array_size(lines);
    if (body_field(body, "item") != NULL || body_field(body, "quantity") != NULL)
        body_mistake(body, "lines", "cannot go with item or quantity");
    if (count == 0 || count > BASKET_LINES_MAX) {
        mistakes_add(body->mistakes, 0, "lines", "must be a list of 1 to %d lines",
                     BASKET_LINES_MAX);
        return;
    }
    for (basket->count = 0; basket->count < count;)
        read_line(body, json_array_get(lines, basket->count), basket);
}

bool claim_read(struct slice text, struct claim *claim, bool *has_lines, struct arena *texts,
                struct mistakes *mistakes)
{
    static const char *const fields[] = {"quantity", "item",           "lines",
                                         "address",  "payment_method", NULL};
    struct body body = body_open(text, fields, texts, mistakes);
    json_t *lines = body_field(&body, "lines");
    *has_lines = lines != NULL;
    if (*has_lines) {
        read_lines(&body, lines, &claim->basket);
    } else {
        claim->basket.count = 1;
        read_wish(&body, &claim->basket.wishes[0]);
    }
    body_text(&body, "address", 0, ADDRESS_BYTES, &claim->address);
    body_text(&body, "payment_method", 0, PAYMENT_METHOD_BYTES, &claim->payment_method);
    return body_close(&body);
}

bool order_edit_read(struct slice text, struct order_edit *edit, struct arena *texts,
                     struct mistakes *mistakes)
{
    static const char *const fields[] = {"address", "payment_method", "version", NULL};
    struct body body = body_open(text, fields, texts, mistakes);
    int64_t version = 0;
    body_number(&body, "version", 1, UINT32_MAX, &version);
    *edit = (struct order_edit){.version = (uint32_t)version};
    edit->sets_address = body_text(&body, "address", 0, ADDRESS_BYTES, &edit->address);
    edit->sets_payment_method =
        body_text(&body, "payment_method", 0, PAYMENT_METHOD_BYTES, &edit->payment_method);
    return body_close(&body);
}

bool payment_read(struct slice text, struct payment_request *payment, struct arena *texts,
                  struct mistakes *mistakes)
{
    static const char *const fields[] = {"payment_id", "amount", NULL};
    struct body body = body_open(text, fields, texts, mistakes);
    *payment = (struct payment_request){0};
    body_require(&body, "payment_id");
    body_text(&body, "payment_id", 1, PAYMENT_ID_BYTES, &payment->id);
    /* Payment providers count in cents, so a bare number could mean either. */
    if (json_is_number(body_field(&body, "amount")))
        body_mistake(&body, "amount", "must be a decimal string, such as \"25.00\"");
    else
        body_text(&body, "amount", 1, AMOUNT_TEXT_BYTES, &payment->amount);
    return body_close(&body);
}

bool refund_read(struct slice text, bool *restock, struct mistakes *mistakes)
{
    static const char *const fields[] = {"restock", NULL};
    struct body body = body_open(text, fields, NULL, mistakes);
    *restock = true;
    body_flag(&body, "restock", restock);
    return body_close(&body);
}

bool extension_read(struct slice text, int64_t now_ms, struct extension *extension,
                    struct arena *texts, struct mistakes *mistakes)
{
    static const char *const fields[] = {"seconds", "expires_at", NULL};
    struct body body = body_open(text, fields, texts, mistakes);
    *extension = (struct extension){0};
    bool has_seconds = body_number(&body, "seconds", 1, HOLD_SECONDS_MAX, &extension->seconds);
    bool has_time = body_time(&body, "expires_at", &extension->expires_ms);
    if (mistakes->count == 0 && has_seconds == has_time)
        body_mistake(&body, "seconds", "give either this or expires_at");
    if (extension->expires_ms > now_ms + (int64_t)HOLD_SECONDS_MAX * 1000)
        mistakes_add(mistakes, 0, "expires_at", "must be within %d days", HOLD_SECONDS_MAX / 86400);
    return body_close(&body);
}
