#include "cli/doctor/checks.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/timex.h>
#include <unistd.h>

static void expect_backlog(int64_t crowd, size_t ok, size_t warnings, size_t unchecked)
{
    struct findings findings = {.list = json_array()};
    check_backlog(&findings, ".", crowd);
    json_decref(findings.list);
    assert_int_equal(findings.counts[GRADE_OK], ok);
    assert_int_equal(findings.counts[GRADE_WARNING], warnings);
    assert_int_equal(findings.counts[GRADE_UNCHECKED], unchecked);
}

TEST(a_backlog_is_judged_by_the_crowd_and_never_passed_unread)
{
    char folder[] = "/tmp/onsale-sysctls-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder) | mkdir("net", 0700) | mkdir("net/core", 0700), 0);
    expect_backlog(0, 0, 0, 3);

    FILE *file = fopen("net/core/somaxconn", "we");
    assert_non_null(file);
    fputs("4096\n", file);
    fclose(file);
    expect_backlog(0, 1, 0, 2);
    expect_backlog(4097, 0, 1, 2);
    assert_int_equal(unlink("net/core/somaxconn") | rmdir("net/core") | rmdir("net"), 0);
    assert_int_equal(chdir("/") | rmdir(folder), 0);
}

TEST(a_clock_is_synchronised_or_not_or_unknown)
{
    struct findings findings = {.list = json_array()};
    check_clock_state(&findings, TIME_OK);
    assert_int_equal(findings.counts[GRADE_OK], 1);
    check_clock_state(&findings, TIME_ERROR);
    assert_int_equal(findings.counts[GRADE_WARNING], 1);
    check_clock_state(&findings, -1);
    assert_int_equal(findings.counts[GRADE_UNCHECKED], 1);
    json_decref(findings.list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_backlog_is_judged_by_the_crowd_and_never_passed_unread),
        cmocka_unit_test(a_clock_is_synchronised_or_not_or_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
