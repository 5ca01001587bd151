#include "page/bake.h"

#include "base/base64.h"
#include "base/check.h"
#include "page/frame.h"
#include "page/template.h"

#include <stdlib.h>

enum { STARS_MAX = 5 };

/* The members that web/buyer/sale.js reads. Stock is not among them: only the state tells of it. */
static const char *const script_members[] = {
    "opens_at",     "currency", "limit_per_buyer", "login_url",
    "checkout_url", "language", "cache_state",     NULL};
static const char *const script_item_members[] = {"id", "name", "price", "limit_per_buyer", NULL};
static const char *const script_queue_members[] = {"method", "away_seconds", NULL};

/* Who is invited, by claim or by code, is the server's secret. */
static const char *const script_presale_members[] = {"id",        "name",  "opens_at",
                                                     "closes_at", "queue", NULL};

/* So is who may grab, and the sender's id. The amount is told only to those who may grab. */
static const char *const script_packet_members[] = {"sender_name", "greeting", "shares", "split",
                                                    NULL};

#define TURNSTILE_ORIGIN "https://challenges.cloudflare.com"

/* Frees `text`. */
static void set_text(json_t *object, const char *name, struct buffer *text)
{
    CHECK(json_object_set_new(object, name, json_string(buffer_text(text))) == 0);
    buffer_free(text);
}

static json_t *copy_members(const json_t *object, const char *const *names)
{
    json_t *copy = json_object();
    for (; *names != NULL; names++) {
        json_t *value = json_object_get(object, *names);
        if (value != NULL)
            json_object_set(copy, *names, value);
    }
    return copy;
}

static json_t *copy_rows(const json_t *rows, const char *const *names)
{
    json_t *copies = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_append_new(copies, copy_members(json_array_get(rows, i), names));
    return copies;
}

/* Names the sale's features as cmake/pages.cmake does, which builds a page for each set of them. */
static const struct page_frame *frame_for(const json_t *values, const struct definition *definition)
{
    struct buffer name = {0};
    if (definition_is_packet(definition))
        buffer_add_text(&name, "packet");
    else if (definition->presale_count > 0)
        buffer_add_text(&name, "sale-presales");
    else if (json_object_get(values, "eligibility") != NULL)
        buffer_add_text(&name, "sale-eligibility");
    else
        buffer_add_text(&name, "sale");

    if (definition->queue.method != QUEUE_NONE)
        buffer_add_text(&name, "-queue");
    enum challenge_type challenge = definition->screening.challenge.type;
    if (challenge != CHALLENGE_NONE) {
        buffer_add_text(&name, challenge == CHALLENGE_TURNSTILE ? "-turnstile" : "-work");
        if (definition->screening.guests)
            buffer_add_text(&name, "-guests");
    }
    const struct page_frame *frame = page_frame_of(buffer_text(&name));
    buffer_free(&name);
    return frame;
}

/* Tells page.html which of its optional elements are wanted. */
static void set_switches(json_t *values, const struct definition *definition)
{
    const json_t *presales = json_object_get(values, "presales");
    bool has_code = false;
    for (size_t i = 0; i < json_array_size(presales); i++)
        has_code |= json_object_get(json_array_get(presales, i), "code") != NULL;
    json_object_set_new(values, "has_code", json_boolean(has_code));
    json_object_set_new(values, "has_queue", json_boolean(definition->queue.method != QUEUE_NONE));
    json_object_set_new(values, "has_challenge",
                        json_boolean(definition->screening.challenge.type != CHALLENGE_NONE));
}

static void set_script_data(json_t *values, struct slice sale, const struct definition *definition,
                            const struct page_host *host)
{
    json_t *data = copy_members(values, script_members);
    json_object_set_new(data, "id", json_stringn(sale.data, sale.size));
    if (host != NULL)
        json_object_set_new(data, "api", json_string(host->api));
    if (definition_is_packet(definition))
        json_object_set_new(
            data, "red_packet",
            copy_members(json_object_get(values, "red_packet"), script_packet_members));
    else
        json_object_set_new(data, "items",
                            copy_rows(json_object_get(values, "items"), script_item_members));
    if (definition->queue.method != QUEUE_NONE)
        json_object_set_new(data, "queue",
                            copy_members(json_object_get(values, "queue"), script_queue_members));
    if (definition->presale_count > 0)
        json_object_set_new(data, "presales",
                            copy_rows(json_object_get(values, "presales"), script_presale_members));
    char *json = json_dumps(data, JSON_COMPACT);
    CHECK(json != NULL);
    json_decref(data);

    struct buffer element = {0};
    buffer_add_text(&element, "<script type=\"application/json\" id=\"sale\">");
    page_add_json(&element, slice_of(json));
    buffer_add_text(&element, "</script>");
    free(json);
    set_text(values, "data", &element);
}

/* Has the host keep the asset, and sets the value `name` to the link to it. */
static void set_link(json_t *values, const char *name, const struct page_host *host,
                     const struct page_asset *asset)
{
    struct buffer link = {0};
    host->put(host->context, asset, &link);
    set_text(values, name, &link);
}

static void set_source_link(json_t *values, const struct page_host *host, const char *extension,
                            struct slice source)
{
    struct buffer gzipped = {0};
    gzip_add_whole(&gzipped, source);
    set_link(values, extension, host,
             &(struct page_asset){extension, source, buffer_slice(&gzipped)});
    buffer_free(&gzipped);
}

/* Other kinds stay in the page. An SVG opened as a file could run scripts on the host's origin. */
static const char *picture_extension(struct slice type)
{
    static const char *const extensions[] = {"png", "jpeg", "jpg", "gif", "webp", "avif"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (slice_is(type, extensions[i]))
            return extensions[i];
    return NULL;
}

static void set_picture_link(json_t *values, const struct page_host *host)
{
    const struct slice prefix = SLICE("data:image/");
    const json_t *image = json_object_get(values, "image");
    struct slice rest = {json_string_value(image), json_string_length(image)};
    if (!slice_starts_with(rest, prefix))
        return;
    rest = slice_after(rest, prefix.size);
    const char *extension = picture_extension(slice_cut(&rest, ';'));
    slice_cut(&rest, ',');

    struct buffer bytes = {0};
    bytes.size = base64_read(BASE64_STANDARD, rest, buffer_room(&bytes, rest.size), rest.size);
    if (extension != NULL && bytes.size > 0)
        set_link(values, "image", host,
                 &(struct page_asset){.extension = extension, .bytes = buffer_slice(&bytes)});
    buffer_free(&bytes);
}

/* Writes the policy that allows the style and script. A published page gets links to them. */
static void set_sources(json_t *values, struct buffer *policy, const struct page_frame *frame,
                        const struct definition *definition, const struct page_host *host)
{
    buffer_add_format(policy,
                      "default-src 'none'; connect-src %s; img-src * data:; base-uri 'none'; "
                      "form-action 'none'",
                      host != NULL ? host->api : "'self'");
    if (host != NULL) {
        set_source_link(values, host, "css", frame->style);
        set_source_link(values, host, "js", frame->script);
        set_picture_link(values, host);
        buffer_add_text(policy, "; style-src 'self'; script-src 'self'");
    } else {
        buffer_add_text(policy, "; frame-ancestors 'self'");
        buffer_add(policy, buffer_slice(&frame->sources));
    }
    /* The policy so far ends with the sources of scripts. */
    if (definition->screening.challenge.type == CHALLENGE_TURNSTILE)
        buffer_add_text(policy, " " TURNSTILE_ORIGIN "; frame-src " TURNSTILE_ORIGIN);
    if (host != NULL) /* Not every host can be told to send a header. */
        json_object_set_new(values, "policy", json_string(buffer_text(policy)));
}

static void set_stars(const json_t *reviews)
{
    for (size_t i = 0; i < json_array_size(reviews); i++) {
        json_t *review = json_array_get(reviews, i);
        json_int_t rating = json_integer_value(json_object_get(review, "rating"));
        if (rating == 0)
            continue;

        struct buffer text = {0};
        for (int star = 1; star <= STARS_MAX; star++)
            buffer_add_text(&text, star <= rating ? "★" : "☆");
        set_text(review, "stars", &text);
        json_object_set_new(review, "score", json_sprintf("%d/%d", (int)rating, STARS_MAX));
    }
}

/* With a limit of one there is no quantity to choose, only which item, if there are several. */
static void set_controls(const json_t *items, const struct definition *definition)
{
    bool counted = definition->limit_per_buyer > 1;
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *item = json_array_get(items, i);
        json_object_set_new(item, "counted", json_boolean(counted));
        json_object_set_new(item, "picked", json_boolean(!counted && definition->item_count > 1));
    }
}

/* Only the sale's own part is filled in, compressed and hashed. */
static void fill_frame(struct baked_page *page, const json_t *values,
                       const struct page_frame *frame)
{
    struct gzip_piece own = {0};
    page_template_fill(&own.plain, frame->own_template, values);
    gzip_piece_compress(&own);

    const struct gzip_piece *pieces[] = {&frame->top, &own, &frame->bottom};
    gzip_add_pieces(&page->gzipped, pieces, COUNT_OF(pieces));
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        buffer_add(&page->html, buffer_slice(&pieces[i]->plain));

    buffer_add(&own.plain, buffer_slice(&frame->version));
    buffer_add_byte(&page->etag, '"');
    page_add_hash(&page->etag, buffer_slice(&own.plain));
    buffer_add_byte(&page->etag, '"');
    gzip_piece_free(&own);
}

struct baked_page page_bake(struct slice sale, const struct definition *definition,
                            const struct page_host *host)
{
    struct baked_page page = {0};
    json_t *values =
        json_loadb(definition->document.data, definition->document.size, JSON_ALLOW_NUL, NULL);
    CHECK(json_is_object(values));
    const struct page_frame *frame = frame_for(values, definition);

    set_sources(values, &page.policy, frame, definition, host);
    set_script_data(values, sale, definition, host);
    set_switches(values, definition);
    set_stars(json_object_get(values, "reviews"));
    set_controls(json_object_get(values, "items"), definition);

    if (host != NULL) {
        page_template_fill(&page.html, frame->template, values);
        gzip_add_whole(&page.gzipped, buffer_slice(&page.html));
    } else {
        fill_frame(&page, values, frame);
    }
    json_decref(values);
    return page;
}

void baked_page_free(struct baked_page *page)
{
    buffer_free(&page->html);
    buffer_free(&page->gzipped);
    buffer_free(&page->policy);
    buffer_free(&page->etag);
}
