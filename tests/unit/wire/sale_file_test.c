#include "base/check.h"
#include "unit.h"
#include "wire/sale_file.h"

/* Three lines, and then a fourth. */
#define HEAD "title: Tour\nopens_at: 2027-03-01T20:00:00+08:00\ncurrency: USD\n"
#define LEAST HEAD "items: [{id: ga, stock: 10, price: 19.99}]\n"

static const char least_json[] =
    "{\n"
    "\t\"title\": \"T\\u006fur\",\n"
    "\t\"opens_at\": \"2027-03-01T12:00:00Z\", \"currency\": \"USD\",\n"
    "\t\"items\": [{\"id\":\"ga\",\"stock\":10,\"price\":19.99}]\n"
    "}";

static const char least_document[] =
    "{\"title\":\"Tour\",\"opens_at\":\"2027-03-01T12:00:00.000Z\",\"currency\":\"USD\","
    "\"items\":[{\"id\":\"ga\",\"name\":\"ga\",\"stock\":10,\"price\":\"19.99\"}],"
    "\"limit_per_buyer\":1,\"hold_seconds\":600,\"grace_seconds\":15,\"secret_url\":true,"
    "\"cache_state\":false,\"rehearsal\":false,\"ask_address\":false}";

static const char full[] =
    "id: tour\ntitle: 2027\nopens_at: 2027-03-01 12:00Z\ncloses_at: 2027-03-01 13:00Z\n"
    "currency: jpy\ncapacity: 0\nlimit_per_buyer: 4\nhold_seconds: 30\ngrace_seconds: 0\n"
    "secret_url: no\ncache_state: TRUE\nrehearsal: on\nlogin_url: /login\n"
    "checkout_url: https://shop.example/pay?a=1\n"
    "items:\n- {id: no, stock: 010, price: &price 1200, limit_per_buyer: 2}\n"
    "- {id: b, name: 票, description: \"a\\nb\", stock: 1000000000, price: *price}\n"
    "description: |\n  One\n\n  \"Two\"\nimage: data:image/svg+xml;base64,AA==\nimage_alt: x\n"
    "language: ZH_hant\nspecifications: [{name: a, value: 1.10}]\n"
    "reviews: [{text: a, author: b, rating: 5}]\npast_sales: [{label: a, value: b}]\n"
    "ask_address: yes\npayment_methods: [{id: card}]\n";

static const struct definition *accepted(struct slice text, enum sale_file_format format)
{
    struct sale_file file;
    struct field_errors errors = {0};
    if (!sale_file_read(text, format, &file, &errors))
        fail_msg("%s: %s", errors.list[0].field, errors.list[0].detail);
    const struct definition *definition = definition_unpack(buffer_slice(&file.packed));
    assert_non_null(definition);
    buffer_free(&file.packed);
    return definition;
}

static struct field_errors refused(struct slice text, enum sale_file_format format)
{
    struct sale_file file;
    struct field_errors errors = {0};
    assert_false(sale_file_read(text, format, &file, &errors));
    assert_true(errors.count > 0);
    return errors;
}

static void assert_means_least(struct slice text, enum sale_file_format format)
{
    const struct definition *definition = accepted(text, format);
    assert_slice_is(definition->document, least_document);
    definition_release(definition);
}

static void assert_field_error(const struct field_error *found, int line, const char *field,
                               const char *words)
{
    if (found->line != line || strcmp(found->field, field) != 0 || !strstr(found->detail, words))
        fail_msg("wanted %d: %s: %s, found %d: %s: %s", line, field, words, found->line,
                 found->field, found->detail);
}

TEST(json_and_yaml_give_the_same_document_with_its_defaults)
{
    assert_means_least(SLICE(LEAST), SALE_FILE_YAML);
    assert_means_least(slice_of(least_json), SALE_FILE_JSON);
}

#define FOUR_EACH HEAD "items: [{id: ga, stock: 10, price: 1, limit_per_buyer: 4}]\n"

TEST(an_items_limit_needs_a_limit_for_the_sale)
{
    struct field_errors errors = refused(SLICE(FOUR_EACH), SALE_FILE_YAML);
    assert_field_error(&errors.list[0], 4, "items[0].limit_per_buyer",
                       "is 4, but the sale's own limit_per_buyer is 1");
}

TEST(a_stored_sale_may_keep_an_items_limit_that_is_above_its_own)
{
    const struct definition *one = accepted(SLICE(FOUR_EACH "limit_per_buyer: 1"), SALE_FILE_YAML);
    const struct definition *two = accepted(SLICE(FOUR_EACH "limit_per_buyer: 2"), SALE_FILE_YAML);
    struct field_errors errors = {0};
    sale_file_check_limits(one, one, 0, &errors);
    assert_int_equal(errors.count, 0);
    sale_file_check_limits(two, one, 0, &errors);
    assert_int_equal(errors.count, 1);
    definition_release(one);
    definition_release(two);
}

TEST(every_field_reaches_the_definition)
{
    const struct definition *sale = accepted(slice_of(full), SALE_FILE_YAML);
    assert_int_equal(sale->opens_ms, 1803902400000);
    assert_int_equal(sale->closes_ms, sale->opens_ms + 3600000);
    assert_string_equal(sale->currency.code, "JPY");
    assert_int_equal(sale->capacity, 0);
    assert_int_equal(sale->limit_per_buyer, 4);
    assert_int_equal(sale->hold_seconds, 30);
    assert_int_equal(sale->grace_seconds, 0);
    assert_true(!sale->secret_url && sale->cache_state && sale->rehearsal);
    assert_int_equal(sale->item_count, 2);
    assert_slice_is(sale->items[0].id, "no");
    assert_int_equal(sale->items[0].stock, 10);
    assert_int_equal(sale->items[0].limit_per_buyer, 2);
    assert_int_equal(sale->items[1].price, 1200);
    assert_int_equal(sale->items[1].limit_per_buyer, 0);
    assert_true(slice_starts_with(sale->document, SLICE("{\"title\":\"2027\",")));

    const struct definition *again = accepted(sale->document, SALE_FILE_JSON);
    assert_true(slice_equal(again->packed, sale->packed));
    definition_release(again);
    definition_release(sale);
}

TEST(a_file_is_read_as_its_writer_meant)
{
    static const char *const files[] = {
        "\xef\xbb\xbf" LEAST,
        "---\n" LEAST "---\n",
        LEAST "closes_at:\ncapacity: ~\nlogin_url: ''\nreviews: []\nhold_seconds: null\n",
        LEAST "phase: open\ncounts: {stock: 1}\norder_url: /x\nid: tour\n",
        "TITLE: ' Tour '\r\nopensAt: 2027/3/1 12:00 UTC\r\nCurrency: usd\r\n"
        "items:\r\n-\r\n- {ID: ga, stock: '10.0', price: '19.9900'}\r\nhold-seconds: 600\r\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_means_least(slice_of(files[i]), SALE_FILE_YAML);

    struct buffer utf16 = {0};
    buffer_add_text(&utf16, "\xff\xfe");
    for (const char *at = least_json; *at != '\0'; at++)
        buffer_add(&utf16, (struct slice){(char[]){*at, 0}, 2});
    assert_means_least(buffer_slice(&utf16), SALE_FILE_JSON);
    buffer_free(&utf16);
}

TEST(each_field_error_has_its_line_and_field)
{
    static const struct {
        const char *file;
        int line;
        const char *field;
        const char *words;
    } cases[] = {
        {HEAD, 1, "items", "missing"},
        {HEAD "items: []", 4, "items", "empty"},
        {HEAD "items: {id: a}", 4, "items", "must be a list"},
        {HEAD "items: [a]", 4, "items[0]", "named fields"},
        {HEAD "items:\n- {id: a, stock: 1}", 5, "items[0].price", "missing"},
        {HEAD "items: [{id: a b, stock: 1, price: 1}]", 4, "items[0].id", "ASCII"},
        {HEAD "items: [{id: a, stock: 5.000, price: 1}]", 4, "items[0].stock", "separator"},
        {HEAD "items: [{id: a, stock: 1000000001, price: 1}]", 4, "items[0].stock", "0 to"},
        {HEAD "items: [{id: a, stock: 1, price: 10000000000}]", 4, "items[0].price", "at most"},
        {HEAD "items:\n- {id: a, stock: 1, price: 1}\n- {id: a, stock: 1, price: 1}", 6,
         "items[1].id", "line 5"},
        {LEAST "hold_second: 1", 5, "hold_second", "mean hold_seconds?"},
        {LEAST "limit: 1", 5, "limit", "mean limit_per_buyer?"},
        {LEAST "Title: again", 5, "Title", "line 1"},
        {LEAST "<<: {a: b}", 5, "<<", "merge"},
        {LEAST "hold_seconds: 0", 5, "hold_seconds", "1 to"},
        {LEAST "capacity: -1", 5, "capacity", "0 to"},
        {LEAST "capacity: [1]", 5, "capacity", "single value"},
        {LEAST "rehearsal: maybe", 5, "rehearsal", "true or false"},
        {LEAST "language: fr", 5, "language", "en, zh-Hant, zh-Hans"},
        {LEAST "closes_at: 2027-03-01T12:00Z", 5, "closes_at", "after opens_at"},
        {LEAST "closes_at: 2027-03-02T12:00", 5, "closes_at", "no time zone"},
        {LEAST "login_url: javascript:alert(1)", 5, "login_url", "https://"},
        {LEAST "login_url: //other.example", 5, "login_url", "https://"},
        {LEAST "login_url: /\\other.example", 5, "login_url", "backslashes"},
        {LEAST "image: data:text/html;base64,AA==", 5, "image", "data:image"},
        {LEAST "image_alt: \"a\\0b\"", 5, "image_alt", "NUL"},
        {LEAST "reviews: [{text: a, rating: 6}]", 5, "reviews[0].rating", "1 to 5"},
        {LEAST "---\n" LEAST, 5, "", "second document"},
        {LEAST "reviews:\n\t- text: a", 6, "", "tabs"},
        {LEAST "image_alt: \"open\n\nx: 1\n", 5, "", "not YAML"},
        {LEAST "image_alt: caf\xe9 x", 5, "", "UTF-8"},
        {LEAST "image_alt: !new thing", 5, "", "quotes"},
        {LEAST "reviews: &self [*self]", 5, "", "alias"},
        {"```yaml\n" LEAST "```\n", 1, "", "fence"},
        {LEAST "capacity:\u00a05\nrehearsal: no\n", 5, "", "no-break"},
        {LEAST "capacity：5\nrehearsal: no\n", 5, "", "full-width colon"},
        {"# nothing\n", 1, "", "nothing"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct field_errors found = refused(slice_of(cases[i].file), SALE_FILE_YAML);
        assert_field_error(&found.list[0], cases[i].line, cases[i].field, cases[i].words);
        assert_int_equal(found.count, 1);
        assert_int_equal(found.malformed, cases[i].field[0] == '\0');
    }
}

TEST(json_field_errors_come_together_in_the_order_of_their_lines)
{
    struct field_errors found = refused(SLICE("{\"items\": [\n"
                                              "{\"id\": \"a\", \"stock\": 99999999999999999999,\n"
                                              " \"price\": \"25,00\"}],\n"
                                              "\"title\": \"\\ud83c\\udfab \\\" \\\\\",\r\n"
                                              "\"title\": null, \"currency\": \"RMB\"}"),
                                        SALE_FILE_JSON);
    assert_false(found.malformed);
    assert_int_equal(found.count, 5);
    assert_field_error(&found.list[0], 1, "opens_at", "missing");
    assert_field_error(&found.list[1], 2, "items[0].stock", "whole number");
    assert_field_error(&found.list[2], 3, "items[0].price", "comma");
    assert_field_error(&found.list[3], 5, "title", "twice");
    assert_field_error(&found.list[4], 5, "currency", "ISO 4217");

    found = refused(SLICE("{\"title\": 1,\n}"), SALE_FILE_JSON);
    assert_true(found.malformed);
    assert_field_error(&found.list[0], 2, "", "trailing comma");
}

/* Refills `text` with `start` and then `count` of `piece`. */
static struct slice repeated(struct buffer *text, const char *start, const char *piece, int count)
{
    text->size = 0;
    buffer_add_text(text, start);
    for (int i = 0; i < count; i++)
        buffer_add_text(text, piece);
    return buffer_slice(text);
}

TEST(each_ceiling_is_refused_by_name)
{
    static const struct {
        const char *start;
        const char *piece;
        int count;
        const char *words;
    } cases[] = {
        {LEAST "image_alt: ", "x", 501, "at most 500"},
        {LEAST "reviews:\n", "- text: a\n", 101, "at most 100"},
        {LEAST "counts: ", "[", 100000, "16 deep"},
        {LEAST "counts:\n", "- 1\n", 100000, "20000 keys"},
        {LEAST "counts:\n", "- &a 1\n", 257, "256 anchors"},
        {"", "%TAG !a! b\n", 101, "remove the %TAG"},
        {LEAST, "#", SALE_FILE_BYTES, "at most 2097152 bytes"},
    };
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct field_errors found = refused(
            repeated(&text, cases[i].start, cases[i].piece, cases[i].count), SALE_FILE_YAML);
        if (!strstr(found.list[0].detail, cases[i].words))
            fail_msg("%s", found.list[0].detail);
    }
    assert_int_equal(refused(repeated(&text, LEAST, "x: 1\n", 99), SALE_FILE_YAML).count,
                     FIELD_ERRORS_MAX);
    assert_true(refused(repeated(&text, "", "[", 100000), SALE_FILE_JSON).malformed);
    buffer_free(&text);
}

TEST(aliases_cannot_multiply_a_file)
{
    struct buffer text = {0};
    buffer_add_text(&text, LEAST "counts:\n- &a0 [x, x]\n");
    for (int i = 1; i < 100; i++)
        buffer_add_format(&text, "- &a%d [*a%d, *a%d]\n", i, i - 1, i - 1);
    assert_means_least(buffer_slice(&text), SALE_FILE_YAML);

    repeated(&text, HEAD "description: &long ", "x", 4000);
    buffer_add_text(&text, "\nitems:\n");
    for (int i = 0; i < SALE_ITEMS_MAX; i++)
        buffer_add_format(&text, "- {id: i%d, stock: 1, price: 1, description: *long}\n", i);
    struct field_errors found = refused(buffer_slice(&text), SALE_FILE_YAML);
    assert_int_equal(found.count, 1);
    assert_field_error(&found.list[0], 1, "", "at most 524288");
    buffer_free(&text);
}

static void read_each_damaged_copy(struct slice whole, enum sale_file_format format)
{
    static const char marks[] = "\0\n\"\\[]{}:,&*!-9\xff";
    struct buffer text = {0};
    for (size_t i = 0; i < whole.size * (sizeof marks - 1); i++) {
        text.size = 0;
        buffer_add(&text, whole);
        text.data[i % whole.size] = marks[i / whole.size];

        struct sale_file file;
        struct field_errors errors = {0};
        bool read = sale_file_read(buffer_slice(&text), format, &file, &errors);
        assert_int_equal(read, errors.count == 0);
        if (!read)
            continue;
        const struct definition *first = definition_unpack(buffer_slice(&file.packed));
        assert_non_null(first);
        const struct definition *second = accepted(first->document, SALE_FILE_JSON);
        assert_true(slice_equal(first->packed, second->packed));
        definition_release(first);
        definition_release(second);
        buffer_free(&file.packed);
    }
    buffer_free(&text);
}

TEST(a_damaged_file_is_refused_or_gives_a_document_that_reads_back)
{
    read_each_damaged_copy(slice_of(full), SALE_FILE_YAML);
    read_each_damaged_copy(slice_of(least_document), SALE_FILE_JSON);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_and_yaml_give_the_same_document_with_its_defaults),
        cmocka_unit_test(an_items_limit_needs_a_limit_for_the_sale),
        cmocka_unit_test(a_stored_sale_may_keep_an_items_limit_that_is_above_its_own),
        cmocka_unit_test(every_field_reaches_the_definition),
        cmocka_unit_test(a_file_is_read_as_its_writer_meant),
        cmocka_unit_test(each_field_error_has_its_line_and_field),
        cmocka_unit_test(json_field_errors_come_together_in_the_order_of_their_lines),
        cmocka_unit_test(each_ceiling_is_refused_by_name),
        cmocka_unit_test(aliases_cannot_multiply_a_file),
        cmocka_unit_test(a_damaged_file_is_refused_or_gives_a_document_that_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
