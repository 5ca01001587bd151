#include "base/check.h"
#include "base/redis_address.h"
#include "unit.h"

static void reads_each_part_of_a_url(void **state)
{
    (void)state;
    static const struct {
        const char *url;
        struct redis_address address;
    } cases[] = {
        {"redis://localhost", {"localhost", "", "", 6379, 0}},
        {"redis://127.0.0.9:7000/", {"127.0.0.9", "", "", 7000, 0}},
        {"redis://word@cache/2?plaintext=true",
         {"cache", "", "word", 6379, 2, .allows_plaintext = true}},
        {"rediss://:a:b@cache?tls_ca=my%20ca", {"cache", "", "a:b", 6379, 0, true, "my ca"}},
        {"redis://shop:p%40%2F%2f@[::1]:1/15", {"::1", "shop", "p@//", 1, 15}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct redis_address address;
        struct error err;
        assert_true(redis_address_read(slice_of(cases[i].url), &address, &err));
        assert_memory_equal(&address, &cases[i].address, sizeof address);
    }
}

static void refuses_other_urls_without_quoting_them(void **state)
{
    (void)state;
    static const char *const urls[] = {
        "",
        "redis://",
        "http://hunter2",
        "redis://:hunter2@cache",
        "redis://:hunter2@cache?plaintext=false",
        "redis://:hunter2@",
        "redis://:hunter2%@localhost",
        "redis://:hunter2%00@localhost",
        "redis://shop:hunter2",
        "redis://localhost:0",
        "redis://localhost:65536",
        "redis://[::1]x",
        "redis://localhost/0?password=hunter2",
    };
    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        struct redis_address address;
        struct error err;
        assert_false(redis_address_read(slice_of(urls[i]), &address, &err));
        assert_null(strstr(err.message, "hunter2"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_each_part_of_a_url),
        cmocka_unit_test(refuses_other_urls_without_quoting_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
