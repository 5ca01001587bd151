/* unit.h - cmocka, after the headers that it needs first. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_slice_is(slice, text)                                 \
    do {                                                             \
        assert_int_equal((slice).size, strlen(text));                \
        if ((slice).size > 0)                                        \
            assert_memory_equal((slice).data, (text), (slice).size); \
    } while (0)
