#include "cli/bench/requests.h"

#include "base/check.h"
#include "base/json_writer.h"
#include "base/memory.h"
#include "gate/base64url.h"
#include "gate/hs256.h"

#include <sys/param.h>

struct requests {
    const struct trial_sale *trial;
    struct hs256_key *key;
    struct slice order_url;
    const json_t *items;
    struct buffer token_header;
    struct buffer claims;
    size_t common_claims_bytes; /* Up to the part of `sub` in which buyers differ. */
    struct buffer body;
    int64_t orders;
};

struct requests *requests_new(const struct trial_sale *trial, const char *secret,
                              const json_t *claims)
{
    struct requests *requests = memory_zeroed(sizeof *requests);
    requests->trial = trial;
    requests->key = hs256_key_new(slice_of(secret));
    requests->order_url = slice_of(admin_text(trial->sale, "order_url"));
    requests->items = json_object_get(trial->sale, "items");
    base64url_encode(&requests->token_header, SLICE("{\"alg\":\"HS256\",\"typ\":\"JWT\"}"));
    buffer_add_byte(&requests->token_header, '.');

    char *members = json_dumps(claims, JSON_COMPACT | JSON_EMBED);
    CHECK(members != NULL);
    buffer_add_format(&requests->claims, "{%s,\"sub\":\"%s", members, trial->run);
    free(members);
    requests->common_claims_bytes = requests->claims.size;
    return requests;
}

void requests_free(struct requests *requests)
{
    hs256_key_free(requests->key);
    buffer_free(&requests->token_header);
    buffer_free(&requests->claims);
    buffer_free(&requests->body);
    free(requests);
}

/* Stops where the bearer's token goes. */
static void begin(struct link *link, struct slice method, struct slice path, struct slice more)
{
    link_begin(link, method, path, more);
    buffer_add(&link->request, SLICE("\r\nAuthorization: Bearer "));
}

static void end(struct buffer *out, struct slice body)
{
    if (body.size > 0)
        buffer_add(out, SLICE("\r\nContent-Type: application/json"));
    buffer_add(out, SLICE("\r\nContent-Length: "));
    buffer_add_number(out, (int64_t)body.size);
    buffer_add(out, SLICE("\r\n\r\n"));
    buffer_add(out, body);
}

static void add_token(struct requests *requests, struct buffer *out, struct slice role, int64_t who)
{
    requests->claims.size = requests->common_claims_bytes;
    buffer_add(&requests->claims, role);
    buffer_add_number(&requests->claims, who);
    buffer_add(&requests->claims, SLICE("\"}"));

    size_t start = out->size;
    buffer_add(out, buffer_slice(&requests->token_header));
    base64url_encode(out, buffer_slice(&requests->claims));
    struct slice signature = hs256_sign(requests->key, slice_after(buffer_slice(out), start));
    buffer_add_byte(out, '.');
    buffer_add(out, signature);
}

/* One unit, of each item in rotation. */
static void add_basket(struct requests *requests, struct buffer *out)
{
    size_t items = json_array_size(requests->items);
    buffer_add(out, SLICE("\r\nIdempotency-Key: "));
    buffer_add_text(out, requests->trial->run);
    buffer_add_number(out, requests->orders++);
    const json_t *item = json_array_get(requests->items, (size_t)requests->orders % MAX(items, 1));
    json_begin(&requests->body);
    json_put_number(&requests->body, "quantity", 1);
    if (items > 1)
        json_put_text(&requests->body, "item", admin_text(item, "id"));
    json_close(&requests->body, '}');
}

void requests_write(struct requests *requests, struct link *link, enum request_kind kind,
                    int64_t who)
{
    struct slice sale = buffer_slice(&requests->trial->path);
    if (kind == REQUEST_JOIN)
        begin(link, SLICE("POST"), sale, SLICE("/queue"));
    else if (kind == REQUEST_POLL)
        begin(link, SLICE("GET"), sale, SLICE("/me"));
    else
        begin(link, SLICE("POST"), requests->order_url, SLICE(""));
    add_token(requests, &link->request, kind == REQUEST_HAMMER ? SLICE(TRIAL_HAMMERER) : SLICE("-"),
              who);
    requests->body.size = 0;
    if (kind == REQUEST_ORDER || kind == REQUEST_HAMMER)
        add_basket(requests, &link->request);
    end(&link->request, buffer_slice(&requests->body));
}

void requests_write_payment(struct requests *requests, struct link *link, struct slice order_id)
{
    struct buffer *text = &requests->body;
    text->size = 0;
    buffer_add(text, order_id);
    buffer_add(text, SLICE("/pay"));
    begin(link, SLICE("POST"), SLICE("/v1/orders/"), buffer_slice(text));
    buffer_add_text(&link->request, requests->trial->admin.token);

    text->size = 0;
    buffer_add(text, SLICE("{\"payment_id\":\"rehearsal-"));
    buffer_add(text, order_id);
    buffer_add(text, SLICE("\"}"));
    end(&link->request, buffer_slice(text));
}
