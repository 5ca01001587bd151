#include "cli/bench/scribe.h"

#include "base/check.h"
#include "base/memory.h"
#include "gate/base64url.h"
#include "gate/hs256.h"

struct scribe {
    const struct stage *stage;
    struct hs256_key *key;
    struct slice order_url;
    const json_t *items;
    struct buffer token_header;
    struct buffer claims;
    size_t common_claims_bytes; /* Up to the part of `sub` in which buyers differ. */
    struct buffer body;
    int64_t orders;
};

struct scribe *scribe_new(const struct stage *stage, const char *secret, const json_t *claims)
{
    struct scribe *scribe = memory_zeroed(sizeof *scribe);
    scribe->stage = stage;
    scribe->key = hs256_key_new(slice_of(secret));
    scribe->order_url = slice_of(admin_text(stage->sale, "order_url"));
    scribe->items = json_object_get(stage->sale, "items");
    base64url_encode(&scribe->token_header, SLICE("{\"alg\":\"HS256\",\"typ\":\"JWT\"}"));
    buffer_add_byte(&scribe->token_header, '.');

    char *members = json_dumps(claims, JSON_COMPACT | JSON_EMBED);
    CHECK(members != NULL);
    buffer_add_format(&scribe->claims, "{%s,\"sub\":\"%s", members, stage->run);
    free(members);
    scribe->common_claims_bytes = scribe->claims.size;
    return scribe;
}

void scribe_free(struct scribe *scribe)
{
    hs256_key_free(scribe->key);
    buffer_free(&scribe->token_header);
    buffer_free(&scribe->claims);
    buffer_free(&scribe->body);
    free(scribe);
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

static void add_token(struct scribe *scribe, struct buffer *out, struct slice role, int64_t who)
{
    scribe->claims.size = scribe->common_claims_bytes;
    buffer_add(&scribe->claims, role);
    buffer_add_number(&scribe->claims, who);
    buffer_add(&scribe->claims, SLICE("\"}"));

    size_t start = out->size;
    buffer_add(out, buffer_slice(&scribe->token_header));
    base64url_encode(out, buffer_slice(&scribe->claims));
    struct slice signature = hs256_sign(scribe->key, slice_after(buffer_slice(out), start));
    buffer_add_byte(out, '.');
    buffer_add(out, signature);
}

/* One unit, of each item in turn. */
static void add_basket(struct scribe *scribe, struct buffer *out)
{
    size_t items = json_array_size(scribe->items);
    buffer_add(out, SLICE("\r\nIdempotency-Key: "));
    buffer_add_text(out, scribe->stage->run);
    buffer_add_number(out, scribe->orders++);
    buffer_add(&scribe->body, SLICE("{\"quantity\":1"));
    if (items > 1) {
        const json_t *item = json_array_get(scribe->items, (size_t)scribe->orders % items);
        buffer_add(&scribe->body, SLICE(",\"item\":\""));
        buffer_add_text(&scribe->body, admin_text(item, "id"));
        buffer_add_byte(&scribe->body, '"');
    }
    buffer_add_byte(&scribe->body, '}');
}

void scribe_ask(struct scribe *scribe, struct link *link, enum deed deed, int64_t who)
{
    struct slice sale = buffer_slice(&scribe->stage->path);
    if (deed == DEED_JOIN)
        begin(link, SLICE("POST"), sale, SLICE("/queue"));
    else if (deed == DEED_POLL)
        begin(link, SLICE("GET"), sale, SLICE("/me"));
    else
        begin(link, SLICE("POST"), scribe->order_url, SLICE(""));
    add_token(scribe, &link->request, deed == DEED_HAMMER ? SLICE(STAGE_HAMMERER) : SLICE("-"),
              who);
    scribe->body.size = 0;
    if (deed == DEED_ORDER || deed == DEED_HAMMER)
        add_basket(scribe, &link->request);
    end(&link->request, buffer_slice(&scribe->body));
}

void scribe_pay(struct scribe *scribe, struct link *link, struct slice order_id)
{
    struct buffer *text = &scribe->body;
    text->size = 0;
    buffer_add(text, order_id);
    buffer_add(text, SLICE("/pay"));
    begin(link, SLICE("POST"), SLICE("/v1/orders/"), buffer_slice(text));
    buffer_add_text(&link->request, scribe->stage->admin.token);

    text->size = 0;
    buffer_add(text, SLICE("{\"payment_id\":\"rehearsal-"));
    buffer_add(text, order_id);
    buffer_add(text, SLICE("\"}"));
    end(&link->request, buffer_slice(text));
}
