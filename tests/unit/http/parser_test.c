#include "base/check.h"
#include "base/memory.h"
#include "http/parser.h"
#include "rig.h"

#include <stdlib.h>

static struct http_parser parser;
static struct http_request request;
static char *bytes;

/* Feeds `first` bytes and then `step` at a time, moving them between calls. Returns the status of
 * the refusal, or 0. */
static int feed(const char *text, size_t first, size_t step)
{
    size_t total = strlen(text);
    size_t size = 0;
    http_parser_start(&parser);
    while (size < total && parser.progress != PROGRESS_WHOLE) {
        size_t more = size == 0 ? first : step;
        more = more < total - size ? more : total - size;
        char *moved = memory_new(size + more);
        slice_copy((struct slice){bytes, size}, moved);
        memcpy(moved + size, text + size, more);
        free(bytes);
        bytes = moved;
        size += more;
        const struct http_fault *fault = http_parser_read(&parser, bytes, size);
        if (fault != NULL)
            return fault->status;
    }
    assert_int_equal(parser.progress, PROGRESS_WHOLE);
    http_parser_describe(&parser, &request);
    return 0;
}

#define ORDER_HEAD                                                                         \
    "POST /v1/orders?a=b HTTP/1.1\r\nhost: x\r\nEmpty:\r\nAUTHORIZATION: \t Bearer t \r\n" \
    "Idempotency-Key:k 1\r\nContent-Type:\r\nAccept-Encoding: gzip\r\nAccept-Encoding: br\r\n"

static void check_order(const char *text, size_t first, size_t step)
{
    assert_int_equal(feed(text, first, step), 0);
    assert_int_equal(request.method, METHOD_POST);
    assert_slice_is(request.path, "/v1/orders");
    assert_slice_is(request.query, "a=b");
    assert_slice_is(request.headers[HEADER_AUTHORIZATION], "Bearer t");
    assert_slice_is(request.headers[HEADER_IDEMPOTENCY_KEY], "k 1");
    assert_slice_is(request.headers[HEADER_CONTENT_TYPE], "");
    assert_slice_is(request.headers[HEADER_ACCEPT_ENCODING], "gzip");
    assert_slice_is(request.headers[HEADER_ORIGIN], "");
    assert_slice_is(request.body, "hello world");
    assert_string_equal(text + parser.used_bytes, "NEXT");
    assert_true(parser.keep_alive);
}

TEST(a_request_reads_the_same_wherever_it_is_split)
{
    const char *texts[] = {
        ORDER_HEAD "Content-Length: 11\r\n\r\nhello worldNEXT",
        ORDER_HEAD "Connection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: 11\r\n\r\n"
                   "hello worldNEXT",
        ORDER_HEAD "Transfer-Encoding: Chunked\r\n\r\n2\r\nhe\r\n4;a=b\r\nllo \r\n5\r\nworld\r\n"
                   "0\r\nOrigin: trailer\r\n\r\nNEXT",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        for (size_t first = 1; first <= strlen(texts[i]); first++) {
            check_order(texts[i], first, SIZE_MAX);
            check_order(texts[i], first, 1);
        }
    }
}

TEST(an_ambiguous_request_is_refused_wherever_it_is_split)
{
    const char *texts[] = {
        "hello\r\n\r\n",
        "GET /\r\n\r\n",
        "GET / HTTP/2.0\r\nHost: x\r\n\r\n",
        "GET / HTTP/1.1\r\n\r\n",
        "GET / HTTP/1.1\nHost: x\n\n",
        "GET / HTTP/1.1\r\n Host: x\r\n\r\n",
        POST("/") "A: b\r\n c\r\n\r\n",
        POST("/") "A:\r\n\tc\r\n\r\n",
        POST("/") "Origin: b\r\n \r\n\r\n",
        POST("/") "A: b\rC: d\r\n\r\n",
        POST("/") "A: b\nC: d\r\n\r\n",
        POST("/") "A : b\r\n\r\n",
        POST("/") "A: \x01\r\n\r\n",
        POST("/") "Host: y\r\n\r\n",
        POST("/") "Authorization:\r\nauthorization: b\r\n\r\n",
        POST("/") "Idempotency-Key: a\r\nIdempotency-Key: b\r\n\r\n",
        POST("/") "Content-Length: 1\r\nContent-Length: 1\r\n\r\na",
        POST("/") "Content-Length: -1\r\n\r\n",
        POST("/") "Content-Length: 1 1\r\n\r\n",
        POST("/") "Content-Length: 99999999999999999999\r\n\r\n",
        POST("/") "Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        POST("/") "Transfer-Encoding: chunked\r\nContent-Length: 5\r\n\r\n0\r\n\r\n",
        POST("/") "Transfer-Encoding:\r\nContent-Length: 1\r\n\r\na",
        POST("/") "Transfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n",
        POST("/") "Transfer-Encoding: chunked\r\n\r\nz\r\n",
        POST("/") "Transfer-Encoding: chunked\r\n\r\n1\r\nabc0\r\n\r\n",
        POST("/") "Transfer-Encoding: chunked\r\n\r\n0\r\n\n",
        POST("/") "Transfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\nA: b\r\n c\r\n\r\n",
        POST("/") "Transfer-Encoding: chunked\r\n\r\n0\r\n: b\r\n\r\n",
        POST("/") ": b\r\n\r\n",
        "GET / RTSP/1.0\r\n\r\n",
        "SOURCE / ICE/1.0\r\n\r\n",
        "GET  / HTTP/1.0\r\n\r\n",
        "GET /  HTTP/1.0\r\n\r\n",
        "POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        for (size_t first = 1; first <= strlen(texts[i]); first++)
            if (feed(texts[i], first, SIZE_MAX) != 400 || feed(texts[i], first, 1) != 400)
                fail_msg("accepted, split at %zu: %s", first, texts[i]);
}

TEST(a_whole_url_gives_its_path)
{
    assert_int_equal(feed(GET("http://x:80/a/b?c=/d"), SIZE_MAX, 0), 0);
    assert_slice_is(request.path, "/a/b");
    assert_slice_is(request.query, "c=/d");
}

static int feed_padded(const char *start, size_t total_bytes, const char *end)
{
    struct buffer text = {0};
    buffer_add_format(&text, "%s%0*d%s", start, (int)(total_bytes - strlen(start) - strlen(end)), 0,
                      end);
    int status = feed(buffer_text(&text), 1000, 1000);
    buffer_free(&text);
    return status;
}

TEST(heads_and_chunk_framing_have_limits)
{
    assert_int_equal(feed_padded(POST("/") "Cookie: ", HTTP_HEAD_BYTES, "\r\n\r\n"), 0);
    assert_int_equal(feed_padded(POST("/") "Cookie: ", HTTP_HEAD_BYTES + 1, "\r\n\r\n"), 431);
    assert_int_equal(feed_padded("GET /", HTTP_HEAD_BYTES + 1, ""), 431);
    assert_int_equal(
        feed_padded(POST("/") "Transfer-Encoding: chunked\r\n\r\n1;a=", 2 * HTTP_HEAD_BYTES, ""),
        413);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_reads_the_same_wherever_it_is_split),
        cmocka_unit_test(an_ambiguous_request_is_refused_wherever_it_is_split),
        cmocka_unit_test(a_whole_url_gives_its_path),
        cmocka_unit_test(heads_and_chunk_framing_have_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
