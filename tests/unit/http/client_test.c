#include "http/client.h"
#include "rig.h"

#include <stdio.h>

static struct buffer reply;
static struct error err;

static int set_up(void **state)
{
    (void)state;
    rig_start(1, (struct http_limits){0});
    return 0;
}

static int call(const char *scheme, const char *path, struct http_call details)
{
    char url[128];
    (void)snprintf(url, sizeof url, "%s://%s%s", scheme, rig_address(), path);
    details.url = url;
    details.method = details.method != NULL ? details.method : "GET";
    details.timeout_ms = details.timeout_ms > 0 ? details.timeout_ms : 20000;
    details.reply_bytes = 1000;
    reply.size = 0;
    return http_call(&details, &reply, &err);
}

TEST(a_call_carries_its_token_and_body)
{
    struct http_call post = {
        .method = "POST", .bearer = "good", .content_type = "text/plain", .body = SLICE("a\0b")};
    assert_int_equal(call("http", "/upload", post), 200);
    assert_true(slice_equal(buffer_slice(&reply), post.body));
    post.bearer = NULL;
    assert_int_equal(call("http", "/upload", post), 401);
    assert_int_equal(call("http", "/echo", (struct http_call){.method = "POST"}), 200);
}

TEST(a_client_forgets_one_call_before_the_next)
{
    char url[128];
    (void)snprintf(url, sizeof url, "http://%s/upload", rig_address());
    struct http_call post = {.method = "POST",
                             .url = url,
                             .bearer = "good",
                             .content_type = "text/plain",
                             .body = SLICE("a")};
    struct http_client client = {0};
    assert_int_equal(http_client_call(&client, &post, NULL, &err), 200);
    post.bearer = NULL;
    assert_int_equal(http_client_call(&client, &post, NULL, &err), 401);
    post.headers = (const char *[]){"Authorization: Bearer good", NULL};
    assert_int_equal(http_client_call(&client, &post, NULL, &err), 200);
    http_client_free(&client);
}

TEST(a_failure_says_why)
{
    assert_int_equal(call("http", "/big", (struct http_call){0}), 0);
    assert_string_equal(err.message, "the reply is longer than 1000 bytes");
    assert_int_equal(call("ftp", "/hello", (struct http_call){0}), 0);
    assert_non_null(strstr(err.message, "ftp"));
    assert_int_equal(call("http", "/hello", (struct http_call){.bearer = "a\r\nB: c"}), 0);
    assert_non_null(strstr(err.message, "line break"));
}

TEST(a_call_gives_up_at_its_timeout)
{
    assert_int_equal(call("http", "/held", (struct http_call){.timeout_ms = 2000}), 0);
    rig_await_held();
    rig_release();
    assert_non_null(strstr(err.message, "timed out"));
}

TEST(a_call_gives_up_after_a_silence)
{
    assert_int_equal(call("http", "/held", (struct http_call){.silence_seconds = 1}), 0);
    rig_await_held();
    rig_release();
    assert_non_null(strstr(err.message, "too slow"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_carries_its_token_and_body),
        cmocka_unit_test(a_client_forgets_one_call_before_the_next),
        cmocka_unit_test(a_failure_says_why),
        cmocka_unit_test(a_call_gives_up_at_its_timeout),
        cmocka_unit_test(a_call_gives_up_after_a_silence),
    };
    return cmocka_run_group_tests(tests, set_up, rig_stop);
}
