#include "api/page_source.h"

#include "base/check.h"
#include "base/web_files.h"

/* Each comes after those that it imports. */
static const char *const scripts[] = {
    "buyer/words.js",    "buyer/dom.js",   "buyer/sale.js",     "buyer/session.js",
    "buyer/language.js", "buyer/clock.js", "buyer/network.js",  "buyer/model.js",
    "buyer/basket.js",   "buyer/watch.js", "buyer/ordering.js", "buyer/choices.js",
    "buyer/view.js",     "buyer/main.js",
};

/* What is left out, from a line that starts one way to the first that ends the other. */
static const struct omission {
    const char *start;
    const char *end;
} omissions[] = {{"/*", "*/"}, {"//", ""}, {"<!--", "-->"}, {"import ", ";"}};

static const struct omission *omission_starting(struct slice line)
{
    for (size_t i = 0; i < COUNT_OF(omissions); i++)
        if (slice_starts_with(line, slice_of(omissions[i].start)))
            return &omissions[i];
    return NULL;
}

static bool ends_with(struct slice line, const char *end)
{
    size_t size = strlen(end);
    return line.size >= size && slice_is(slice_after(line, line.size - size), end);
}

static struct slice without_prefix(struct slice line, struct slice prefix)
{
    while (slice_starts_with(line, prefix))
        line = slice_after(line, prefix.size);
    return line;
}

/* A line break is dropped after any of the characters in `joiners`. */
static void add_file(struct buffer *out, const char *path, const char *joiners)
{
    const struct omission *omitting = NULL;
    for (struct slice rest = web_file(path); rest.size > 0;) {
        struct slice line = without_prefix(slice_cut(&rest, '\n'), SLICE(" "));
        if (omitting == NULL)
            omitting = omission_starting(line);

        if (omitting != NULL) {
            if (ends_with(line, omitting->end))
                omitting = NULL;
        } else if (line.size > 0) {
            buffer_add(out, without_prefix(line, SLICE("export ")));
            if (strchr(joiners, line.data[line.size - 1]) == NULL)
                buffer_add_byte(out, '\n');
        }
    }
}

void page_source_html(struct buffer *out)
{
    add_file(out, "buyer/page.html", ">}");
}

void page_source_style(struct buffer *out)
{
    add_file(out, "buyer/page.css", "{};,");
}

void page_source_script(struct buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        add_file(out, scripts[i], "{(;,");
}
