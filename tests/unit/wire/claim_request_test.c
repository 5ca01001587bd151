#include "unit.h"
#include "wire/claim_request.h"

TEST(a_body_keeps_nothing_of_the_one_whose_place_it_takes)
{
    struct claim_reader *reader = claim_reader_new();
    struct mistakes mistakes = {0};
    struct buffer text = {0};
    /* Far more than a reader remembers. */
    for (int quantity = 1; quantity <= 1000; quantity++) {
        bool has_details = quantity % 2 == 0;
        text.size = 0;
        buffer_add_format(&text, "{\"quantity\":%d%s}", quantity,
                          has_details ? ",\"address\":\"here\",\"payment_method\":\"card\"" : "");
        const struct claim_request *claim = claim_read(reader, buffer_slice(&text), &mistakes);
        assert_non_null(claim);
        assert_int_equal(claim->basket.wishes[0].quantity, quantity);
        assert_slice_is(claim->address, has_details ? "here" : "");
        assert_slice_is(claim->payment_method, has_details ? "card" : "");
    }
    buffer_free(&text);
    claim_reader_free(reader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_keeps_nothing_of_the_one_whose_place_it_takes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
