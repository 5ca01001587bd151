#include "cli/demo/caller.h"

#include "base/buffer.h"
#include "base/check.h"
#include "base/memory.h"

#include <curl/curl.h>
#include <stdlib.h>

enum { TIMEOUT_SECONDS = 10 };

struct caller {
    CURL *curl;
    struct curl_slist *order_headers;
    struct buffer reply;
};

static size_t collect(const char *bytes, size_t one, size_t size, void *reply)
{
    (void)one;
    buffer_add(reply, (struct slice){bytes, size});
    return size;
}

struct caller *caller_new(void)
{
    struct caller *caller = memory_zeroed(sizeof *caller);
    caller->curl = curl_easy_init();
    CHECK(caller->curl != NULL);

    /* A key is scoped to its buyer, and each buyer orders once. */
    caller->order_headers = curl_slist_append(NULL, "Idempotency-Key: first");
    CHECK(curl_slist_append(caller->order_headers, "Content-Type: application/json") != NULL);
    return caller;
}

void caller_free(struct caller *caller)
{
    curl_easy_cleanup(caller->curl);
    curl_slist_free_all(caller->order_headers);
    buffer_free(&caller->reply);
    free(caller);
}

static struct caller_reply perform(struct caller *caller, const char *url)
{
    curl_easy_setopt(caller->curl, CURLOPT_URL, url);
    curl_easy_setopt(caller->curl, CURLOPT_TIMEOUT, (long)TIMEOUT_SECONDS);
    curl_easy_setopt(caller->curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(caller->curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(caller->curl, CURLOPT_WRITEDATA, &caller->reply);

    struct caller_reply reply = {0};
    caller->reply.size = 0;
    if (curl_easy_perform(caller->curl) == CURLE_OK) {
        curl_easy_getinfo(caller->curl, CURLINFO_RESPONSE_CODE, &reply.status);
        reply.body = json_loads(buffer_text(&caller->reply), 0, NULL);
    }
    curl_easy_reset(caller->curl); /* Forgets the options, and keeps the connection. */
    return reply;
}

struct caller_reply caller_get(struct caller *caller, const char *url)
{
    return perform(caller, url);
}

struct caller_reply caller_order(struct caller *caller, const char *url, const char *token,
                                 const char *basket)
{
    curl_easy_setopt(caller->curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(caller->curl, CURLOPT_XOAUTH2_BEARER, token);
    curl_easy_setopt(caller->curl, CURLOPT_HTTPHEADER, caller->order_headers);
    curl_easy_setopt(caller->curl, CURLOPT_POSTFIELDS, basket);
    return perform(caller, url);
}
