/* http.c - the input is all that a client sends on one connection. Only what has a single reading
 * is served, and the replies are the same however the bytes are split. */
#include "expect.h"
#include "http/parser.h"
#include "http_grammar.h"
#include "http_site.h"
#include "input.h"

#include <sys/param.h>

enum { PIECES = 16, TRICKLED_BYTES = 160 };

struct reply {
    uint64_t status;
    bool closes;
    struct slice whole, body;
};

static struct reply next_reply(struct slice *rest, const struct plain_request *request)
{
    const struct slice interim = SLICE("HTTP/1.1 100 Continue\r\n\r\n");
    if (slice_starts_with(*rest, interim))
        *rest = slice_after(*rest, interim.size);
    CHECK(slice_starts_with(*rest, SLICE("HTTP/1.1 ")));
    const char *gap = memmem(rest->data, rest->size, "\r\n\r\n", 4);
    CHECK(gap != NULL);
    const struct slice head = {rest->data, (size_t)(gap + 4 - rest->data)};

    struct reply reply = {0};
    CHECK(slice_to_number((struct slice){head.data + strlen("HTTP/1.1 "), 3}, 499, &reply.status));
    struct slice lines = head;
    struct slice value;
    reply.closes =
        http_next_header(&lines, SLICE("Connection"), &value) && slice_is(value, "close");
    uint64_t size = 0;
    lines = head;
    CHECK(reply.status == 204 || (http_next_header(&lines, SLICE("Content-Length"), &value) &&
                                  slice_to_number(value, UINT32_MAX, &size)));
    /* What is not a request has no certain method. */
    if (request->is_sound ? request->is_head : rest->size == head.size)
        size = 0;
    CHECK(head.size + size <= rest->size);
    reply.whole = (struct slice){head.data, head.size + size};
    reply.body = slice_after(reply.whole, head.size);
    *rest = slice_after(*rest, reply.whole.size);
    CHECK(!reply.closes || rest->size == 0);
    return reply;
}

static void expect_fitting(const struct reply *reply, const struct plain_request *request)
{
    CHECK(request->is_sound || (reply->closes && reply->status != 200));
    if (reply->body.size == 0)
        return;
    if (reply->status != 200) {
        expect_json(reply->body);
        return;
    }
    struct buffer echo = {0};
    site_write_echo(&echo, request->head, buffer_slice(&request->body));
    expect_same(buffer_slice(&echo),
                (struct slice){reply->body.data, MIN(echo.size, reply->body.size)});
    buffer_free(&echo);
}

/* A refusal need not wait for the rest of a body or of a head that is too long. It then closes the
 * connection, and cannot tell of a fault that was still to come. */
static bool may_differ(const struct reply *one, const struct reply *other,
                       const struct plain_request *request)
{
    return one->status != 200 && other->status != 200 && (one->closes || other->closes) &&
           (request->has_body || !request->is_sound || request->head.size > HTTP_HEAD_BYTES);
}

static void compare(struct slice requests, struct slice replies, struct slice others)
{
    grammar_skip_gap(&requests);
    for (bool goes_on = true; goes_on && requests.size > 0; grammar_skip_gap(&requests)) {
        struct plain_request request = grammar_next_request(&requests);
        struct reply one = next_reply(&replies, &request);
        struct reply other = next_reply(&others, &request);
        expect_fitting(&one, &request);
        expect_fitting(&other, &request);
        if (!may_differ(&one, &other, &request))
            expect_same(one.whole, other.whole);
        buffer_free(&request.body);
        /* Those that are left are held to the requests that are left. */
        if (one.closes)
            replies = others;
        if (other.closes)
            others = replies;
        goes_on = !one.closes || !other.closes;
    }
    CHECK(replies.size == 0 && others.size == 0);
}

static void compare_with_pieces(struct slice requests, struct slice replies, size_t most_bytes)
{
    struct buffer others = site_converse(requests, most_bytes);
    compare(requests, replies, buffer_slice(&others));
    buffer_free(&others);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer input = input_expand(data, size);
    struct slice requests = buffer_slice(&input);
    struct buffer replies = site_converse(requests, SIZE_MAX);
    compare_with_pieces(requests, buffer_slice(&replies), 2 + 2 * input.size / PIECES);
    if (input.size <= TRICKLED_BYTES)
        compare_with_pieces(requests, buffer_slice(&replies), 1);
    buffer_free(&replies);
    buffer_free(&input);
    return 0;
}
