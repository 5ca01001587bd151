#include "gate/turnstile.h"

#include "base/check.h"
#include "base/hex.h"
#include "base/json_text.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/sha256.h"
#include "gate/json_member.h"
#include "http/client.h"

#include <curl/curl.h>
#include <stdlib.h>

#define SITEVERIFY_URL "https://challenges.cloudflare.com/turnstile/v0/siteverify"

enum {
    CALLS_MAX = 128,
    TIMEOUT_MS = 5000,
    REPLY_BYTES = 16 * 1024,
    TICK_MS = 5, /* Only while calls are out, and little beside their round trip. */
    COMPLAINT_GAP_MS = 10000,
};

struct turnstile {
    uv_timer_t ticker;
    CURLM *multi; /* Keeps connections alive between calls. NULL until the first. */
    struct curl_slist *headers;
    size_t calls;
    uint64_t next_complaint_ms;
};

struct call {
    struct buffer request, reply;
    struct slice cdata;
    turnstile_callback *done;
    void *context;
};

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value != NULL && value[0] != '\0' ? value : otherwise;
}

static struct slice secret(void)
{
    return slice_of(setting("ONSALE_TURNSTILE_SECRET", ""));
}

static const char *url(void)
{
    return setting("ONSALE_TURNSTILE_URL", SITEVERIFY_URL);
}

bool turnstile_has_secret(void)
{
    return secret().size > 0;
}

struct turnstile *turnstile_new(uv_loop_t *loop)
{
    struct turnstile *turnstile = memory_zeroed(sizeof *turnstile);
    CHECK(uv_timer_init(loop, &turnstile->ticker) == 0);
    turnstile->ticker.data = turnstile;
    return turnstile;
}

void turnstile_close(struct turnstile *turnstile)
{
    uv_close((uv_handle_t *)&turnstile->ticker, NULL);
}

void turnstile_free(struct turnstile *turnstile)
{
    if (turnstile->multi != NULL)
        curl_multi_cleanup(turnstile->multi);
    curl_slist_free_all(turnstile->headers);
    free(turnstile);
}

static enum turnstile_verdict unavailable(struct turnstile *turnstile, const char *reason)
{
    uint64_t now_ms = uv_now(turnstile->ticker.loop);
    if (now_ms >= turnstile->next_complaint_ms) {
        turnstile->next_complaint_ms = now_ms + COMPLAINT_GAP_MS;
        log_warning("cannot check Turnstile tokens: %s", reason);
    }
    return TURNSTILE_UNAVAILABLE;
}

/* Only a fault of the token's is the buyer's. Any other is ours or Cloudflare's. */
static enum turnstile_verdict judge(struct turnstile *turnstile, const json_t *reply, long status,
                                    struct slice cdata)
{
    const json_t *faults = json_object_get(reply, "error-codes");
    if (status == 200 && json_is_true(json_object_get(reply, "success")))
        return slice_equal(member_text(reply, "cdata"), cdata) ? TURNSTILE_PASSED
                                                               : TURNSTILE_REFUSED;
    if (is_or_lists(faults, "invalid-input-secret"))
        return unavailable(turnstile, "siteverify refuses ONSALE_TURNSTILE_SECRET");
    if (is_or_lists(faults, "invalid-input-response") ||
        is_or_lists(faults, "missing-input-response") ||
        is_or_lists(faults, "timeout-or-duplicate"))
        return TURNSTILE_REFUSED;
    return unavailable(turnstile, "siteverify's answer is not a verdict");
}

static void finish(struct turnstile *turnstile, CURL *handle, CURLcode result)
{
    char *attached = NULL;
    long status = 0;
    curl_easy_getinfo(handle, CURLINFO_PRIVATE, &attached);
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    curl_multi_remove_handle(turnstile->multi, handle);
    curl_easy_cleanup(handle);
    turnstile->calls--;

    struct call *call = (void *)attached;
    json_t *reply = json_loads(buffer_text(&call->reply), JSON_REJECT_DUPLICATES, NULL);
    call->done(call->context, result == CURLE_OK
                                  ? judge(turnstile, reply, status, call->cdata)
                                  : unavailable(turnstile, curl_easy_strerror(result)));
    json_decref(reply);
    buffer_free(&call->request);
    buffer_free(&call->reply);
    free(call);
}

static void tick(uv_timer_t *ticker)
{
    struct turnstile *turnstile = ticker->data;
    int count;
    curl_multi_perform(turnstile->multi, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(turnstile->multi, &count)) != NULL;)
        finish(turnstile, message->easy_handle, message->data.result);
    if (turnstile->calls == 0)
        uv_timer_stop(ticker);
}

static size_t gather(const char *bytes, size_t size, size_t count, void *context)
{
    struct buffer *reply = context;
    if (reply->size + size * count > REPLY_BYTES)
        return 0;
    buffer_add(reply, (struct slice){bytes, size * count});
    return size * count;
}

/* In the form of a random UUID (RFC 9562, 5.4). */
static void add_uuid(struct buffer *out, struct sha256 digest)
{
    static const size_t ends[] = {0, 4, 6, 8, 10, 16};
    digest.bytes[6] = (char)((digest.bytes[6] & 0x0f) | 0x40);
    digest.bytes[8] = (char)((digest.bytes[8] & 0x3f) | 0x80);
    for (size_t i = 1; i < COUNT_OF(ends); i++) {
        buffer_add_text(out, i > 1 ? "-" : "");
        hex_write(out, (struct slice){digest.bytes + ends[i - 1], ends[i] - ends[i - 1]});
    }
}

/* The key follows from the token, so a buyer's retry, on any node, is not taken for a second use.
 */
static void write_request(struct buffer *out, struct slice token)
{
    buffer_add(out, SLICE("{\"secret\":"));
    json_add_string(out, secret());
    buffer_add(out, SLICE(",\"response\":"));
    json_add_string(out, token);
    struct sha256 digest = sha256_of(buffer_slice(out));
    buffer_add(out, SLICE(",\"idempotency_key\":\""));
    add_uuid(out, digest);
    buffer_add(out, SLICE("\"}"));
}

static void start(struct turnstile *turnstile, struct call *call)
{
    CURL *handle = http_handle_new(url(), TIMEOUT_MS);
    if (turnstile->multi == NULL) {
        turnstile->multi = curl_multi_init();
        turnstile->headers = curl_slist_append(NULL, "Content-Type: application/json");
        CHECK(turnstile->multi != NULL && turnstile->headers != NULL);
    }
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, turnstile->headers);
    curl_easy_setopt(handle, CURLOPT_POSTFIELDS, buffer_text(&call->request));
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, gather);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, &call->reply);
    curl_easy_setopt(handle, CURLOPT_PRIVATE, call);
    /* Or giving up on a call would wait for its name lookup. */
    curl_easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L);
    CHECK(curl_multi_add_handle(turnstile->multi, handle) == CURLM_OK);
    if (turnstile->calls++ == 0)
        uv_timer_start(&turnstile->ticker, tick, 0, TICK_MS);
}

void turnstile_verify(struct turnstile *turnstile, struct slice token, struct slice cdata,
                      turnstile_callback *done, void *context)
{
    if (!turnstile_has_secret()) {
        done(context, unavailable(turnstile, "ONSALE_TURNSTILE_SECRET is not set"));
    } else if (!http_url_is_private(url())) {
        done(context, unavailable(turnstile, "ONSALE_TURNSTILE_URL must be https, or on loopback"));
    } else if (turnstile->calls == CALLS_MAX) {
        done(context, unavailable(turnstile, "too many are waiting for siteverify"));
    } else {
        struct call *call = memory_zeroed(sizeof *call);
        *call = (struct call){.cdata = cdata, .done = done, .context = context};
        write_request(&call->request, token);
        start(turnstile, call);
    }
}
