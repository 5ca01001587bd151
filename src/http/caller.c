#include "http/caller.h"

#include "base/check.h"
#include "base/memory.h"

#include <curl/curl.h>
#include <stdlib.h>

struct slot {
    struct http_client client;
    void *tag; /* NULL while no call is out. */
};

struct http_caller {
    CURLM *multi;
    size_t busy;
    size_t concurrency;
    struct slot slots[];
};

struct http_caller *http_caller_new(size_t concurrency)
{
    struct http_caller *caller = memory_zeroed(sizeof *caller + concurrency * sizeof(struct slot));
    caller->concurrency = concurrency;
    CHECK(curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK);
    caller->multi = curl_multi_init();
    CHECK(caller->multi != NULL);
    curl_multi_setopt(caller->multi, CURLMOPT_MAXCONNECTS, (long)concurrency);
    return caller;
}

void http_caller_free(struct http_caller *caller)
{
    for (struct slot *slot = caller->slots; slot < caller->slots + caller->concurrency; slot++) {
        curl_multi_remove_handle(caller->multi, slot->client.curl);
        http_client_free(&slot->client);
    }
    curl_multi_cleanup(caller->multi);
    free(caller);
}

size_t http_caller_busy(const struct http_caller *caller)
{
    return caller->busy;
}

void *http_caller_start(struct http_caller *caller, const struct http_call *call,
                        struct buffer *reply, void *tag)
{
    CHECK(tag != NULL && caller->busy < caller->concurrency);
    struct slot *slot = caller->slots;
    while (slot->tag != NULL)
        slot++;
    caller->busy++;
    slot->tag = tag;
    http_client_prepare(&slot->client, call, reply);
    curl_easy_setopt(slot->client.curl, CURLOPT_PRIVATE, slot);
    CHECK(curl_multi_add_handle(caller->multi, slot->client.curl) == CURLM_OK);
    return slot->client.curl;
}

/* A call that has just been started is due at once, which ends the wait. */
void http_caller_work(struct http_caller *caller, int64_t timeout_ms)
{
    int running = 0;
    curl_multi_poll(caller->multi, NULL, 0, (int)timeout_ms, NULL);
    curl_multi_perform(caller->multi, &running);
}

void http_caller_wake(struct http_caller *caller)
{
    curl_multi_wakeup(caller->multi);
}

bool http_caller_take(struct http_caller *caller, struct http_outcome *outcome)
{
    int left = 0;
    const CURLMsg *message = curl_multi_info_read(caller->multi, &left);
    if (message == NULL)
        return false;

    CURL *curl = message->easy_handle;
    char *private = NULL;
    long status = 0;
    long request_bytes = 0;
    curl_off_t retry_after_s = 0;
    curl_easy_getinfo(curl, CURLINFO_PRIVATE, &private);
    struct slot *slot = (void *)private;
    curl_easy_getinfo(curl, CURLINFO_REQUEST_SIZE, &request_bytes);
    if (message->data.result == CURLE_OK) {
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
        curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after_s);
    }
    *outcome =
        (struct http_outcome){slot->tag, (int)status, curl_easy_strerror(message->data.result),
                              retry_after_s, request_bytes > 0};
    curl_multi_remove_handle(caller->multi, curl);
    slot->tag = NULL;
    caller->busy--;
    return true;
}
