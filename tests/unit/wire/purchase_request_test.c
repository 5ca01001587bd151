#include "unit.h"
#include "wire/purchase_request.h"

TEST(a_body_keeps_nothing_of_the_one_whose_place_it_takes)
{
    struct purchase_reader *reader = purchase_reader_new();
    struct field_errors errors = {0};
    struct buffer text = {0};
    /* Far more than a reader remembers. */
    for (int quantity = 1; quantity <= 1000; quantity++) {
        bool has_details = quantity % 2 == 0;
        text.size = 0;
        buffer_add_format(&text, "{\"quantity\":%d%s}", quantity,
                          has_details ? ",\"address\":\"here\",\"payment_method\":\"card\"" : "");
        const struct purchase_request *purchase =
            purchase_read(reader, buffer_slice(&text), &errors);
        assert_non_null(purchase);
        assert_int_equal(purchase->basket.wishes[0].quantity, quantity);
        assert_slice_is(purchase->address, has_details ? "here" : "");
        assert_slice_is(purchase->payment_method, has_details ? "card" : "");
    }
    buffer_free(&text);
    purchase_reader_free(reader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_keeps_nothing_of_the_one_whose_place_it_takes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
