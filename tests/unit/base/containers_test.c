#include "base/arena.h"
#include "base/hex.h"
#include "base/json_writer.h"
#include "base/map.h"
#include "base/pack.h"
#include "base/rng.h"
#include "unit.h"

#include <stdio.h>

static const uint8_t seed[RNG_SEED_BYTES] = {7};

TEST(items_in_a_chunk_array_never_move)
{
    enum { COUNT = 300000 };
    struct chunk_array array = {.item_bytes = sizeof(uint32_t)};
    uint32_t *first = NULL;
    for (uint32_t i = 0; i < COUNT; i++) {
        *(uint32_t *)chunk_array_add(&array) = i;
        first = i == 0 ? chunk_array_at(&array, 0) : first;
    }
    assert_ptr_equal(first, chunk_array_at(&array, 0));
    for (uint32_t i = 0; i < COUNT; i++)
        assert_int_equal(*(uint32_t *)chunk_array_at(&array, i), i);
    chunk_array_free(&array);
}

TEST(a_map_agrees_with_an_array_through_splits_and_removals)
{
    enum { KEYS = 40000, STEPS = 200000 };
    static char *model[KEYS];
    static char values[STEPS];
    struct rng *rng = rng_new(seed);
    struct map map = {0};
    uint32_t count = 0;
    for (size_t step = 0; step < STEPS; step++) {
        uint64_t key = rng_word(rng) % KEYS;
        char *value = rng_word(rng) % 3 == 0 ? NULL : &values[step];
        assert_ptr_equal(map_put(&map, (struct slice){(char *)&key, sizeof key}, value),
                         model[key]);
        count += (value != NULL) - (model[key] != NULL);
        model[key] = value;
    }
    assert_true(map.index.depth > 1);
    assert_int_equal(map_count(&map), count);
    for (uint64_t key = 0; key < KEYS; key++)
        assert_ptr_equal(map_get(&map, (struct slice){(char *)&key, sizeof key}), model[key]);
    map_free(&map, NULL);
    rng_free(rng);
}

TEST(an_arena_rewinds_to_its_mark)
{
    struct arena arena = {0};
    struct slice kept = arena_copy(&arena, SLICE("kept"));
    struct arena mark = arena;
    memset(arena_take(&arena, 100000), 'x', 100000);
    arena_rewind(&arena, mark);
    assert_ptr_equal(arena_take(&arena, 1), kept.data + kept.size);
    assert_slice_is(kept, "kept");
    arena_clear(&arena);
    assert_ptr_equal(arena_take(&arena, 1), kept.data);
    arena_free(&arena);
}

TEST(an_arena_aligns_structs_among_texts_of_any_length)
{
    struct arena arena = {0};
    for (size_t i = 0; i < 3000; i++) {
        if (i % 500 == 0)
            arena_clear(&arena);
        char *text = memset(arena_take(&arena, i % 13 + 1), 't', i % 13 + 1);
        size_t *kept = arena_keep(&arena, &i, sizeof i);
        assert_int_equal((uintptr_t)kept % sizeof *kept, 0);
        assert_int_equal(*kept, i);
        assert_int_equal(text[i % 13], 't');
    }
    arena_free(&arena);
}

TEST(the_json_writer_puts_commas_between_members_and_elements_only)
{
    struct buffer out = {0};
    buffer_add_text(&out, "data: ");
    json_begin(&out);
    json_put_members(&out, SLICE("{}"));
    json_put_text(&out, "ends_as_if_open", "[{");
    json_open(&out, "list", '[');
    json_open(&out, NULL, '{');
    json_close(&out, '}');
    json_put_number_or_null(&out, NULL, 0);
    json_close(&out, ']');
    json_put_members(&out, SLICE("{\"a\":1}"));
    buffer_add_number(json_text_key(&out, SLICE("\"")), 2);
    json_close(&out, '}');
    assert_string_equal(buffer_text(&out),
                        "data: {\"ends_as_if_open\":\"[{\",\"list\":[{},null],\"a\":1,\"\\\"\":2}");
    buffer_free(&out);
}

TEST(records_of_every_width_come_back_and_cut_ones_fail)
{
    static const size_t sizes[] = {0, 1, 110, 127, 128, 16383, 16384, 3000000};
    static char filler[3000000];
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        struct buffer out = {0};
        size_t start = pack_record_start(&out, 9);
        pack_number(&out, UINT64_MAX);
        pack_text(&out, (struct slice){filler, sizes[i]});
        pack_record_end(&out, start);

        struct unpacker fields;
        struct unpacker in = {.rest = buffer_slice(&out)};
        assert_int_equal(unpack_record(&in, &fields), 9);
        assert_int_equal(unpack_number(&fields, UINT64_MAX), UINT64_MAX);
        assert_int_equal(unpack_text(&fields, SIZE_MAX).size, sizes[i]);
        assert_true(unpack_finished(&fields) && unpack_finished(&in));

        struct unpacker cut = {.rest = {out.data, out.size - 1}};
        unpack_record(&cut, &fields);
        assert_true(cut.failed && fields.failed);
        buffer_free(&out);
    }
}

TEST(only_lower_case_digits_are_hexadecimal)
{
    for (int letter = 1; letter < 256; letter++) {
        char text[] = {'a', (char)letter};
        char byte = 0;
        const char *digits = "0123456789abcdef";
        const char *found = strchr(digits, letter);
        assert_int_equal(hex_read((struct slice){text, 2}, &byte, 1), found != NULL);
        if (found != NULL)
            assert_int_equal((uint8_t)byte, 0xa0 + (found - digits));
    }
}

TEST(numbers_and_strings_are_written_as_json_needs)
{
    struct buffer out = {0};
    buffer_add_number(&out, INT64_MIN);
    buffer_add_number(&out, 0);
    json_add_string(&out, SLICE("a\"\\\n\x1f票"));
    assert_string_equal(buffer_text(&out), "-92233720368547758080\"a\\\"\\\\\\u000a\\u001f票\"");
    buffer_free(&out);
}

TEST(a_number_above_its_limit_is_refused)
{
    uint64_t number = 0;
    assert_true(slice_to_number(SLICE("1000"), 1000, &number));
    assert_int_equal(number, 1000);
    assert_false(slice_to_number(SLICE("1001"), 1000, &number));
    assert_false(slice_to_number(SLICE("18446744073709551616"), UINT64_MAX, &number));
    assert_false(slice_to_number(SLICE("-1"), 1000, &number));
    assert_false(slice_to_number(SLICE(""), 1000, &number));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_in_a_chunk_array_never_move),
        cmocka_unit_test(a_map_agrees_with_an_array_through_splits_and_removals),
        cmocka_unit_test(an_arena_rewinds_to_its_mark),
        cmocka_unit_test(an_arena_aligns_structs_among_texts_of_any_length),
        cmocka_unit_test(the_json_writer_puts_commas_between_members_and_elements_only),
        cmocka_unit_test(records_of_every_width_come_back_and_cut_ones_fail),
        cmocka_unit_test(only_lower_case_digits_are_hexadecimal),
        cmocka_unit_test(numbers_and_strings_are_written_as_json_needs),
        cmocka_unit_test(a_number_above_its_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
