#include "unit.h"
#include "wire/mistakes.h"

#include <jansson.h>

TEST(mistakes_are_written_as_json_and_as_a_sentence)
{
    struct mistakes mistakes = {0};
    struct buffer out = {0};
    assert_false(mistakes_add(&mistakes, 3, "items[0].id", "is \"%s\"", "odd"));
    mistakes_add(&mistakes, 0, "", "too long");

    mistakes_write_json(&out, &mistakes);
    assert_string_equal(buffer_text(&out),
                        "[{\"field\":\"items[0].id\",\"line\":3,\"detail\":\"is \\\"odd\\\"\"},"
                        "{\"field\":\"\",\"detail\":\"too long\"}]");
    out.size = 0;
    mistakes_write_summary(&out, &mistakes);
    assert_string_equal(buffer_text(&out), "items[0].id: is \"odd\"");
    buffer_free(&out);
}

TEST(cut_or_broken_text_stays_utf8)
{
    struct mistakes mistakes = {0};
    struct buffer text = {0};
    for (int i = 0; i < 200; i++)
        buffer_add_text(&text, "票");
    mistakes_add(&mistakes, 1, buffer_text(&text), "x%s", text.data);
    mistakes_add(&mistakes, 1, "\xff\xc0\xaf", "\xed\xa0\x80 \xf4\x90\x80\x80 \xe0\x80\x80 🎫");
    assert_string_equal(mistakes.list[1].detail, "??? ???? ??? 🎫");

    text.size = 0;
    mistakes_write_json(&text, &mistakes);
    json_t *json = json_loadb(text.data, text.size, 0, NULL);
    assert_int_equal(json_array_size(json), 2);
    json_decref(json);
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_written_as_json_and_as_a_sentence),
        cmocka_unit_test(cut_or_broken_text_stays_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
