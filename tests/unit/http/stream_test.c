#include "rig.h"

#include <errno.h>
#include <unistd.h>

#define WORDS "3\r\none\r\n11\r\n and then another\r\n"

static void expect_bytes(int client, struct slice expected)
{
    static char got[64 * 1024];
    assert_int_equal(recv(client, got, expected.size, MSG_WAITALL), expected.size);
    assert_memory_equal(got, expected.data, expected.size);
}

static int open_stream(const char *request)
{
    int client = client_open();
    client_send(client, request);
    struct reply reply = client_read_head(client);
    assert_int_equal(reply.status, 200);
    assert_has(reply, "Transfer-Encoding: chunked");
    assert_lacks(reply, "Content-Length");
    return client;
}

static void a_finished_stream_keeps_its_connection(void **state)
{
    (void)state;
    rig_start(1, (struct http_limits){0});
    int client = open_stream(GET("/stream/words/finish") GET("/hello"));
    expect_bytes(client, SLICE(WORDS "0\r\n\r\n"));
    assert_reply(client_read(client), 200, "hello");

    client_send(client, "HEAD /stream/words/finish HTTP/1.1\r\nHost: x\r\n\r\n");
    assert_int_equal(client_read_head(client).status, 200);
    assert_reply(client_ask(client, GET("/hello")), 200, "hello");
    close(client);
}

static void an_aborted_stream_has_no_last_chunk(void **state)
{
    (void)state;
    rig_start(1, (struct http_limits){0});
    int client = open_stream(GET("/stream/words/abort"));
    expect_bytes(client, SLICE(WORDS));
    client_expect_end(client);
}

static void an_old_client_gets_a_close_or_a_reset(void **state)
{
    (void)state;
    rig_start(1, (struct http_limits){0});
    int client = client_open();
    client_send(client, "GET /stream/words/finish HTTP/1.0\r\nConnection: keep-alive\r\n\r\n");
    assert_lacks(client_read_head(client), "Transfer-Encoding");
    expect_bytes(client, SLICE("one and then another"));
    client_expect_end(client);

    char byte = 0;
    ssize_t got = 0;
    client = client_open();
    client_send(client, "GET /stream/words/abort HTTP/1.0\r\n\r\n");
    do
        got = recv(client, &byte, 1, 0);
    while (got > 0);
    assert_true(got < 0 && errno == ECONNRESET);
    close(client);
}

static void a_writer_is_held_back_until_the_client_reads(void **state)
{
    (void)state;
    static char piece[0x10000];
    rig_start(1, (struct http_limits){0});
    int client = open_stream(GET("/stream/big"));
    for (size_t i = 0; i < RIG_BIG_BYTES / sizeof piece; i++) {
        memset(piece, (char)i, sizeof piece);
        expect_bytes(client, SLICE("10000\r\n"));
        expect_bytes(client, (struct slice){piece, sizeof piece});
        expect_bytes(client, SLICE("\r\n"));
    }
    expect_bytes(client, SLICE("0\r\n\r\n"));
    assert_reply(client_ask(client, GET("/hello")), 200, "hello");
    close(client);
}

static void a_stalled_stream_times_out_and_idle_ones_do_not(void **state)
{
    (void)state;
    rig_start(1, (struct http_limits){.idle_ms = 2000, .request_ms = 2000});
    int idle[] = {open_stream(GET("/stream/idle")), open_stream(GET("/stream/idle"))};
    int stalled = open_stream(GET("/stream/big"));
    rig_await_cut();
    close(stalled);

    int other = client_open();
    assert_reply(client_ask(other, GET("/stream/shout")), 200, "sent");
    close(other);
    for (size_t i = 0; i < 2; i++) {
        expect_bytes(idle[i], SLICE("4\r\nnews\r\n"));
        close(idle[i]);
        rig_await_cut();
    }
}

static void a_client_that_falls_far_behind_is_cut(void **state)
{
    (void)state;
    rig_start(1, (struct http_limits){0});
    int client = client_open();
    client_send(client, GET("/stream/flood"));
    rig_await_cut();
    close(client);
}

static void a_drain_cuts_streams(void **state)
{
    (void)state;
    rig_start(1, (struct http_limits){0});
    int idle = open_stream(GET("/stream/idle"));
    int stalled = open_stream(GET("/stream/big"));
    rig_drain();
    rig_await_cut();
    rig_await_cut();
    client_expect_end(idle);
    close(stalled);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_finished_stream_keeps_its_connection, rig_stop),
        cmocka_unit_test_teardown(an_aborted_stream_has_no_last_chunk, rig_stop),
        cmocka_unit_test_teardown(an_old_client_gets_a_close_or_a_reset, rig_stop),
        cmocka_unit_test_teardown(a_writer_is_held_back_until_the_client_reads, rig_stop),
        cmocka_unit_test_teardown(a_stalled_stream_times_out_and_idle_ones_do_not, rig_stop),
        cmocka_unit_test_teardown(a_client_that_falls_far_behind_is_cut, rig_stop),
        cmocka_unit_test_teardown(a_drain_cuts_streams, rig_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
