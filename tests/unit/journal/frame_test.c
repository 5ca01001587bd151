#include "journal/frame.h"

#include "sample.h"

#include <endian.h>
#include <xxhash.h>

static const uint64_t id = 0x0123456789abcdef;

static struct journal_head pack_example(struct buffer *out)
{
    struct journal_entry entry = {.stream = 7, .time_ms = 1800000000000, .body = SLICE("hello")};
    return frame_pack(out, id, (struct journal_head){41, 0x1122334455667788}, &entry);
}

/* Journals that people keep hold these bytes. */
TEST(the_format_never_changes)
{
    struct buffer bytes = {0};
    struct buffer hex = {0};
    pack_example(&bytes);
    for (size_t i = 0; i < bytes.size; i++)
        buffer_add_format(&hex, "%02x", (uint8_t)bytes.data[i]);
    assert_string_equal(buffer_text(&hex), "0100000007000000"
                                           "2a00000000000000"
                                           "00505c18a3010000"
                                           "8877665544332211"
                                           "fddc625c55e85595"
                                           "0190a26505ccb732"
                                           "f8d62ea7f6da6e78"
                                           "68656c6c6f");
    buffer_free(&hex);
    buffer_free(&bytes);
}

TEST(any_flipped_bit_cut_or_other_journal_is_refused)
{
    struct buffer bytes = {0};
    struct frame frame;
    struct error err;
    pack_example(&bytes);
    for (size_t bit = 0; bit < bytes.size * 8; bit++) {
        ((uint8_t *)bytes.data)[bit / 8] ^= 1 << bit % 8;
        assert_false(frame_unpack(buffer_slice(&bytes), id, &frame, &err));
        ((uint8_t *)bytes.data)[bit / 8] ^= 1 << bit % 8;
    }
    for (size_t size = 0; size < bytes.size; size++)
        assert_false(frame_unpack((struct slice){bytes.data, size}, id, &frame, &err));
    assert_false(frame_unpack(buffer_slice(&bytes), id + 1, &frame, &err));
    assert_true(frame_unpack(buffer_slice(&bytes), id, &frame, &err));
    buffer_free(&bytes);
}

/* As docs/journal.md says to. */
static void seal_again(struct buffer *bytes)
{
    char *seal = bytes->data + FRAME_HEADER_BYTES - sizeof(uint64_t);
    struct slice body = slice_after(buffer_slice(bytes), FRAME_HEADER_BYTES);
    uint64_t word = htole64(XXH3_64bits(body.data, body.size));
    memcpy(seal, &word, sizeof word);
    word = htole64(XXH3_64bits_withSeed(bytes->data, FRAME_HEADER_BYTES, id));
    memcpy(seal, &word, sizeof word);
}

TEST(a_body_can_be_blanked_but_the_rest_of_history_stays)
{
    struct buffer bytes = {0};
    struct frame frame;
    struct error err;
    struct journal_head head = pack_example(&bytes);

    bytes.size = FRAME_HEADER_BYTES;
    seal_again(&bytes);
    assert_true(frame_unpack(buffer_slice(&bytes), id, &frame, &err));
    assert_memory_equal(&frame.entry.head, &head, sizeof head);
    assert_int_equal(frame.entry.body.size, 0);

    bytes.data[4] = 8; /* The stream. */
    seal_again(&bytes);
    assert_false(frame_unpack(buffer_slice(&bytes), id, &frame, &err));
    assert_says(err, "checksum");
    buffer_free(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_format_never_changes),
        cmocka_unit_test(any_flipped_bit_cut_or_other_journal_is_refused),
        cmocka_unit_test(a_body_can_be_blanked_but_the_rest_of_history_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
