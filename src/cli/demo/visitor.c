#include "cli/demo/visitor.h"

#include "base/buffer.h"
#include "base/check.h"
#include "base/memory.h"

#include <curl/curl.h>
#include <stdlib.h>

enum { TIMEOUT_SECONDS = 10 };

struct visitor {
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

struct visitor *visitor_new(void)
{
    struct visitor *visitor = memory_zeroed(sizeof *visitor);
    visitor->curl = curl_easy_init();
    CHECK(visitor->curl != NULL);

    /* A key is scoped to its buyer, and each buyer orders once. */
    visitor->order_headers = curl_slist_append(NULL, "Idempotency-Key: first");
    CHECK(curl_slist_append(visitor->order_headers, "Content-Type: application/json") != NULL);
    return visitor;
}

void visitor_free(struct visitor *visitor)
{
    curl_easy_cleanup(visitor->curl);
    curl_slist_free_all(visitor->order_headers);
    buffer_free(&visitor->reply);
    free(visitor);
}

static struct visitor_reply perform(struct visitor *visitor, const char *url)
{
    curl_easy_setopt(visitor->curl, CURLOPT_URL, url);
    curl_easy_setopt(visitor->curl, CURLOPT_TIMEOUT, (long)TIMEOUT_SECONDS);
    curl_easy_setopt(visitor->curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(visitor->curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(visitor->curl, CURLOPT_WRITEDATA, &visitor->reply);

    struct visitor_reply reply = {0};
    visitor->reply.size = 0;
    if (curl_easy_perform(visitor->curl) == CURLE_OK) {
        curl_easy_getinfo(visitor->curl, CURLINFO_RESPONSE_CODE, &reply.status);
        reply.body = json_loads(buffer_text(&visitor->reply), 0, NULL);
    }
    curl_easy_reset(visitor->curl); /* Forgets the options, and keeps the connection. */
    return reply;
}

struct visitor_reply visitor_get(struct visitor *visitor, const char *url)
{
    return perform(visitor, url);
}

struct visitor_reply visitor_order(struct visitor *visitor, const char *url, const char *token,
                                   const char *basket)
{
    curl_easy_setopt(visitor->curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(visitor->curl, CURLOPT_XOAUTH2_BEARER, token);
    curl_easy_setopt(visitor->curl, CURLOPT_HTTPHEADER, visitor->order_headers);
    curl_easy_setopt(visitor->curl, CURLOPT_POSTFIELDS, basket);
    return perform(visitor, url);
}
