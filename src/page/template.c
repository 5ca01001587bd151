#include "page/template.h"

#include "base/check.h"

enum { BYTE_VALUES = 256 };

struct tag {
    struct slice verb; /* Empty for a plain value. */
    struct slice name;
};

static void add_escaped(struct buffer *out, struct slice text,
                        const char *const escapes[BYTE_VALUES])
{
    for (size_t i = 0; i < text.size; i++) {
        uint8_t byte = (uint8_t)text.data[i];
        if (escapes[byte] != NULL)
            buffer_add_text(out, escapes[byte]);
        else
            buffer_add_byte(out, byte);
    }
}

/* As the content of an element, or as the value of a quoted attribute. */
static void add_text(struct buffer *out, struct slice text)
{
    static const char *const escapes[BYTE_VALUES] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;",
    };
    add_escaped(out, text, escapes);
}

void page_add_json(struct buffer *out, struct slice json)
{
    /* Both `</script` and `<!--` change where the element ends. JSON has `<` only in strings. */
    static const char *const escapes[BYTE_VALUES] = {['<'] = "\\u003c"};
    add_escaped(out, json, escapes);
}

struct slice page_template_take(struct slice *rest, struct slice mark)
{
    const char *found = memmem(rest->data, rest->size, mark.data, mark.size);
    struct slice before = {rest->data, found != NULL ? (size_t)(found - rest->data) : rest->size};
    *rest = slice_after(*rest, before.size + (found != NULL ? mark.size : 0));
    return before;
}

static struct tag take_tag(struct slice *rest)
{
    struct slice words = page_template_take(rest, SLICE("}}"));
    struct slice first = slice_cut(&words, ' ');
    return words.size > 0 ? (struct tag){first, words} : (struct tag){.name = first};
}

/* Returns the text up to the {{end}} that closes the block just opened. */
static struct slice take_block(struct slice *rest)
{
    struct slice block = {rest->data, 0};
    for (int depth = 1; depth > 0;) {
        struct slice text = page_template_take(rest, SLICE("{{"));
        CHECK(rest->size > 0);
        block.size = (size_t)(text.data - block.data) + text.size;

        struct tag tag = take_tag(rest);
        if (slice_is(tag.verb, "if") || slice_is(tag.verb, "each"))
            depth++;
        else if (slice_is(tag.name, "end"))
            depth--;
    }
    return block;
}

static bool is_present(const json_t *value)
{
    return json_is_true(value) || json_string_length(value) > 0 || json_array_size(value) > 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): only as deep as our own template nests. */
void page_template_fill(struct buffer *out, struct slice template, const json_t *values)
{
    while (template.size > 0) {
        buffer_add(out, page_template_take(&template, SLICE("{{")));
        if (template.size == 0)
            return;

        struct tag tag = take_tag(&template);
        const json_t *value = json_object_getn(values, tag.name.data, tag.name.size);
        struct slice text = {json_string_value(value), json_string_length(value)};

        if (slice_is(tag.verb, "if")) {
            struct slice block = take_block(&template);
            if (is_present(value))
                page_template_fill(out, block, values);
        } else if (slice_is(tag.verb, "each")) {
            struct slice block = take_block(&template);
            for (size_t i = 0; i < json_array_size(value); i++)
                page_template_fill(out, block, json_array_get(value, i));
        } else if (slice_is(tag.verb, "markup")) {
            buffer_add(out, text);
        } else {
            add_text(out, text);
        }
    }
}
