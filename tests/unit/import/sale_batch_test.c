#include "base/rng.h"
#include "import/sale_batch.h"
#include "import/sheet_number.h"
#include "unit.h"

#include <stdlib.h>

enum { ROUNDS = 3000 };

static const uint8_t seed[RNG_SEED_BYTES] = {1};

static void write_grouped(struct buffer *out, unsigned whole, const char *grouping)
{
    if (whole >= 1000)
        write_grouped(out, whole / 1000, grouping);
    buffer_add_format(out, whole >= 1000 ? "%s%03u" : "%s%u", whole >= 1000 ? grouping : "",
                      whole % 1000);
}

TEST(an_amount_keeps_its_value_in_every_style)
{
    static const char *const styles[][2] = {
        {",", "."}, {".", ","}, {"\u202f", ","}, {"'", "."}, {"", ","},
    };
    struct rng *rng = rng_new(seed);
    for (int round = 0; round < ROUNDS; round++) {
        const char *const *style = styles[round % 5];
        unsigned whole = (unsigned)(rng_word(rng) >> (34 + rng_word(rng) % 30));
        struct buffer cell = {0};
        struct buffer plain = {0};
        struct buffer read = {0};
        write_grouped(&cell, whole, style[0]);
        buffer_add_format(&cell, "%s%02d €", style[1], round % 100);
        buffer_add_format(&plain, "%u.%02d", whole, round % 100);
        assert_null(sheet_number_respell(&read, buffer_slice(&cell), 0, SLICE("EUR")));
        assert_string_equal(buffer_text(&read), buffer_text(&plain));
        buffer_free(&cell);
        buffer_free(&plain);
        buffer_free(&read);
    }
    rng_free(rng);
}

TEST(a_damaged_file_gives_whole_sales_or_a_field_error)
{
    static const char *const files[] = {
        "id;title;item;qty;price;currency;start\n"
        "a;A;s;1.000;\"1.299,50 €\";EUR;25 Mar 2099 8:00 PM +01:00\na;;m;2;3;;\n",
        "{\"sales\":[{\"id\":\"a\",\"title\":\"\\\"}\",\"opens_at\":\"2099-01-01T00:00Z\","
        "\"currency\":\"EUR\",\"items\":[{\"id\":\"s\",\"stock\":1,\"price\":2}]}]}",
    };
    static const char damage[] = "\0\n\"\\{}[],;.:- 0M\xff";
    struct rng *rng = rng_new(seed);
    size_t accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        size_t size = strlen(files[round % 2]) - (round % 7 == 0 ? rng_word(rng) % 90 : 0);
        char *bytes = malloc(size); /* With no room to spare, so that an overrun is seen. */
        assert_non_null(bytes);
        slice_copy((struct slice){files[round % 2], size}, bytes);
        bytes[rng_word(rng) % size] = damage[rng_word(rng) % (sizeof damage - 1)];

        struct sale_batch batch = {0};
        struct field_errors errors = {0};
        sale_batch_read(&batch, (struct slice){bytes, size}, &errors);
        if (errors.count == 0) {
            struct unpacker rows = {.rest = buffer_slice(&batch.rows)};
            const struct definition *definition = definition_unpack(sale_batch_next(&rows).packed);
            assert_non_null(definition);
            definition_release(definition);
            accepted++;
        }
        sale_batch_free(&batch);
        free(bytes);
    }
    assert_in_range(accepted, 1, ROUNDS / 2);
    rng_free(rng);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_amount_keeps_its_value_in_every_style),
        cmocka_unit_test(a_damaged_file_gives_whole_sales_or_a_field_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
