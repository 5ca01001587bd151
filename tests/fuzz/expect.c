#include "expect.h"

#include "wire/sale_file.h"

#include <jansson.h>
#include <stdio.h>

static void show(struct slice text)
{
    fwrite(text.data, 1, text.size, stderr);
    fputs("\n----\n", stderr);
}

void expect_same(struct slice one, struct slice other)
{
    if (slice_equal(one, other))
        return;
    fprintf(stderr, "These differ:\n%.*s\n----\n%.*s\n", SLICE_ARGS(one), SLICE_ARGS(other));
    CHECK(slice_equal(one, other));
}

void expect_utf8(struct slice text)
{
    json_t *string = json_stringn(text.size > 0 ? text.data : "", text.size);
    if (string == NULL)
        show(text);
    CHECK(string != NULL);
    json_decref(string);
}

void expect_json(struct slice text)
{
    CHECK(text.size > 0);
    json_t *value = json_loadb(text.data, text.size, JSON_ALLOW_NUL, NULL);
    if (value == NULL)
        show(text);
    CHECK(value != NULL);
    json_decref(value);
}

void expect_json_in(struct buffer *out)
{
    expect_json(buffer_slice(out));
    buffer_free(out);
}

void expect_explained(bool is_read, const struct field_errors *errors)
{
    CHECK(is_read == (errors->count == 0));
    for (size_t i = 0; i < errors->count; i++) {
        expect_utf8(slice_of(errors->list[i].field));
        expect_utf8(slice_of(errors->list[i].detail));
        CHECK(errors->list[i].detail[0] != '\0');
    }
    struct buffer out = {0};
    field_errors_write_json(&out, errors);
    expect_json_in(&out);
}

void expect_round_trip(struct slice packed)
{
    const struct definition *definition = definition_unpack(packed);
    CHECK(definition != NULL);
    struct buffer repacked = {0};
    definition_pack(&repacked, definition);
    expect_same(packed, buffer_slice(&repacked));
    buffer_free(&repacked);

    expect_json(definition->document);
    struct sale_file again;
    struct field_errors errors = {0};
    if (!sale_file_read(definition->document, SALE_FILE_JSON, &again, &errors)) {
        show(definition->document);
        fprintf(stderr, "%s: %s\n", errors.list[0].field, errors.list[0].detail);
    }
    CHECK(errors.count == 0);
    expect_same(packed, buffer_slice(&again.packed));
    buffer_free(&again.packed);
    definition_release(definition);
}
