/* What a client sees of HTTP itself: framing, routing, refusals and CORS. */
#include "rig.h"

#include <unistd.h>

static int client;

static int set_up(void **state)
{
    (void)state;
    rig_start(1, (struct http_limits){0});
    client = client_open();
    return 0;
}

static int tear_down(void **state)
{
    close(client);
    return rig_stop(state);
}

static void reconnect_after_end(void)
{
    client_expect_end(client);
    client = client_open();
}

static void expect_last(struct reply reply, int status)
{
    assert_int_equal(reply.status, status);
    assert_has(reply, "Connection: close");
    reconnect_after_end();
}

static void send_zeros(int count)
{
    struct buffer text = {0};
    buffer_add_format(&text, "%0*d", count, 0);
    client_send(client, buffer_text(&text));
    buffer_free(&text);
}

TEST(a_connection_carries_many_requests)
{
    struct reply reply = client_ask(client, GET("/hello"));
    assert_reply(reply, 200, "hello");
    assert_has(reply, "X-Content-Type-Options: nosniff");
    assert_non_null(strstr(reply.head, " GMT\r\n"));
    assert_lacks(reply, "Connection:");
    assert_reply(client_ask(client, GET("/later/a")), 200, "a");
    assert_reply(client_ask(client, GET("/words/x%20/and/y?z")), 200, "x%20,y,z");
    assert_reply(client_ask(client, GET("/peer")), 200, "127.0.0.1");
    expect_last(client_ask(client, POST("/echo") "Connection: close\r\n\r\n"), 200);
}

TEST(http_1_0_closes_unless_asked_not_to)
{
    struct reply reply =
        client_ask(client, "GET /hello HTTP/1.0\r\nConnection: keep-alive\r\n\r\n");
    assert_has(reply, "Connection: keep-alive");
    expect_last(client_ask(client, "GET /hello HTTP/1.0\r\n\r\n"), 200);
}

TEST(pipelined_requests_are_answered_in_order)
{
    enum { COUNT = 600 };
    struct buffer text = {0};
    for (int i = 0; i < COUNT; i++)
        buffer_add_format(
            &text,
            i % 3 == 0 ? GET("/later/%03d") : POST("/echo") "Content-Length: 3\r\n\r\n%03d\r\n", i);
    client_send(client, buffer_text(&text));
    shutdown(client, SHUT_WR);
    for (int i = 0; i < COUNT; i++) {
        text.size = 0;
        buffer_add_format(&text, "%03d", i);
        assert_reply(client_read(client), 200, buffer_text(&text));
    }
    reconnect_after_end();
    buffer_free(&text);
}

TEST(requests_may_be_split_at_any_byte)
{
    const char *text =
        POST("/echo") "Transfer-Encoding: chunked\r\n\r\n1\r\na\r\n2\r\nbc\r\n0\r\n\r\n" POST(
            "/echo") "Content-Length: 2\r\n\r\nde";
    int other = client_open();
    for (size_t first = 1; first < strlen(text); first++) {
        assert_int_equal(send(client, text, first, 0), first);
        client_ask(other, GET("/later/a")); /* By now the loop has read the first part. */
        assert_reply(client_ask(client, text + first), 200, "abc");
        assert_reply(client_read(client), 200, "de");
    }
    close(other);
}

TEST(a_client_that_half_closes_gets_its_answer)
{
    client_send(client, GET("/held"));
    shutdown(client, SHUT_WR);
    rig_await_held();
    rig_release();
    assert_reply(client_read(client), 200, "released");
    reconnect_after_end();

    client_send(client, "GET /hel");
    shutdown(client, SHUT_WR);
    expect_last(client_read(client), 400);
}

TEST(head_204_and_304_have_no_body)
{
    client_send(client,
                "HEAD /hello HTTP/1.1\r\nHost: x\r\n\r\n" GET("/status/204") GET("/status/304"));
    assert_has(client_read_head(client), "Content-Length: 5");
    assert_lacks(client_read_head(client), "Content-Length");
    assert_int_equal(client_read_head(client).status, 304);
    assert_reply(client_ask(client, GET("/hello")), 200, "hello");
}

TEST(a_wrong_path_or_method_is_refused_and_the_connection_kept)
{
    assert_reply(client_ask(client, GET("/hello/")), 404,
                 "{\"title\":\"Not Found\",\"status\":404,\"code\":\"not_found\","
                 "\"detail\":\"There is nothing at this path.\"}");
    assert_int_equal(client_ask(client, GET("/words//and/y")).status, 404);
    assert_int_equal(client_ask(client, GET("/a/b/c/d/e/f/g/h/i/j")).status, 404);
    struct reply reply = client_ask(client, GET("/echo"));
    assert_int_equal(reply.status, 405);
    assert_has(reply, "Allow: POST, PUT, OPTIONS");
    assert_has(reply, "Content-Type: application/problem+json");
    assert_has(client_ask(client, POST("/hello") "\r\n"), "Allow: GET, HEAD, OPTIONS");
}

TEST(nothing_is_read_after_a_malformed_request)
{
    expect_last(client_ask(client, POST("/echo") "A: b\r\n c\r\n\r\n" GET("/hello")), 400);
}

TEST(a_long_head_is_read_and_a_longer_one_refused)
{
    client_send(client, POST("/echo") "Cookie: ");
    send_zeros(30000);
    assert_reply(client_ask(client, "\r\n\r\n"), 200, "");
    client_send(client, POST("/echo") "Cookie: ");
    send_zeros(200000);
    expect_last(client_read(client), 431);
}

TEST(a_long_body_is_refused_on_its_head)
{
    struct reply reply = client_ask(client, POST("/echo") "Content-Length: 65\r\n\r\n");
    assert_non_null(strstr(reply.body.data, "at most 64 bytes"));
    expect_last(reply, 413);

    client_send(client, POST("/echo") "Transfer-Encoding: chunked\r\n\r\nfff\r\n");
    send_zeros(65);
    expect_last(client_read(client), 413);
}

TEST(a_client_that_sends_all_before_it_reads_still_sees_the_refusal)
{
    client_send(client, POST("/echo") "Content-Length: 8000000\r\n\r\n");
    send_zeros(8000000);
    expect_last(client_read(client), 413);
}

TEST(the_guard_runs_before_a_long_body_comes)
{
    struct reply reply = client_ask(client, POST("/upload") "Content-Length: 1\r\n\r\na");
    assert_int_equal(reply.status, 401);
    assert_has(reply, "WWW-Authenticate: Bearer");
    expect_last(client_ask(client, POST("/upload") "Content-Length: 100000\r\n\r\n"), 401);
    expect_last(
        client_ask(client, POST("/upload") "Expect: 100-continue\r\nContent-Length: 1\r\n\r\n"),
        401);
}

TEST(a_body_is_invited_with_100_continue)
{
    client_send(client, POST("/upload") "Authorization: Bearer good\r\nExpect: 100-continue\r\n"
                                        "Content-Length: 1048576\r\n\r\n");
    assert_int_equal(client_read_head(client).status, 100);
    send_zeros(RIG_UPLOAD_BYTES);
    struct reply reply = client_read(client);
    assert_int_equal(reply.status, 200);
    assert_int_equal(strspn(reply.body.data, "0"), RIG_UPLOAD_BYTES);
}

TEST(a_reply_larger_than_the_socket_arrives_whole)
{
    struct reply reply = client_ask(client, GET("/big") GET("/hello"));
    assert_int_equal(reply.body.size, RIG_BIG_BYTES);
    const uint32_t *words = (const uint32_t *)reply.body.data;
    uint32_t count = 0;
    while (count < RIG_BIG_BYTES / 4 && words[count] == count)
        count++;
    assert_int_equal(count, RIG_BIG_BYTES / 4);
    assert_reply(client_read(client), 200, "hello");
}

#define PREFLIGHT(origin) "OPTIONS /upload HTTP/1.1\r\nHost: x\r\nOrigin: " origin "\r\n\r\n"

TEST(a_listed_origin_may_call_and_read_errors)
{
    client_send(client, PREFLIGHT(RIG_ORIGIN));
    struct reply reply = client_read_head(client);
    assert_int_equal(reply.status, 204);
    assert_has(reply, "Access-Control-Allow-Origin: " RIG_ORIGIN);
    assert_has(reply, "Access-Control-Allow-Methods: POST, OPTIONS");
    assert_has(reply, "Access-Control-Allow-Headers: Authorization, Content-Type, Idempotency-Key, "
                      "Access-Code, Sale-Pass");
    assert_has(reply, "Access-Control-Max-Age: 7200");

    reply = client_ask(client, POST("/upload") "Origin: " RIG_ORIGIN "\r\n\r\n");
    assert_int_equal(reply.status, 401);
    assert_has(reply, "Access-Control-Allow-Origin: " RIG_ORIGIN);
    assert_has(reply, "Access-Control-Expose-Headers: Retry-After");
    assert_has(reply, "Vary: Origin");
}

TEST(other_origins_may_not)
{
    client_send(client, PREFLIGHT(RIG_ORIGIN ".test"));
    assert_lacks(client_read_head(client), "Access-Control");
    struct reply reply = client_ask(client, GET("/hello"));
    assert_lacks(reply, "Access-Control");
    assert_has(reply, "Vary: Origin");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_connection_carries_many_requests, set_up, tear_down),
        cmocka_unit_test_setup_teardown(http_1_0_closes_unless_asked_not_to, set_up, tear_down),
        cmocka_unit_test_setup_teardown(pipelined_requests_are_answered_in_order, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(requests_may_be_split_at_any_byte, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_client_that_half_closes_gets_its_answer, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(head_204_and_304_have_no_body, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_wrong_path_or_method_is_refused_and_the_connection_kept,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(nothing_is_read_after_a_malformed_request, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_long_head_is_read_and_a_longer_one_refused, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_long_body_is_refused_on_its_head, set_up, tear_down),
        cmocka_unit_test_setup_teardown(
            a_client_that_sends_all_before_it_reads_still_sees_the_refusal, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_guard_runs_before_a_long_body_comes, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_body_is_invited_with_100_continue, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_reply_larger_than_the_socket_arrives_whole, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_listed_origin_may_call_and_read_errors, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(other_origins_may_not, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
