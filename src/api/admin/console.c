/* console.c - serves the files of web/console, and the preview of a sale's page. */
#include "api/admin/console.h"

#include "api/admin/defining.h"
#include "api/core/handlers.h"
#include "base/check.h"
#include "base/web_files.h"
#include "page/bake.h"
#include "wire/sale_file.h"

#define SAFE_HEADERS HTTP_NO_STORE "Referrer-Policy: no-referrer\r\n"
#define HTML "Content-Type: text/html; charset=utf-8\r\n"
#define POLICY "Content-Security-Policy: default-src 'none'; base-uri 'none'; form-action 'none'; "

/* Trusted types make the browser refuse to parse any string as markup. */
#define CONSOLE_POLICY                                                                 \
    POLICY "script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " \
           "frame-src 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'\r\n"

/* A sale's page runs here with no origin, so with no way to the token, and with no network. */
#define FRAME_POLICY                                                    \
    POLICY "sandbox allow-scripts; script-src 'self' 'unsafe-inline'; " \
           "style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'\r\n"

/* Chart.js, which the build takes from the system. */
static const unsigned char chart_library[] = {
#include "chart_library.inc"
};

static const struct {
    const char *ending;
    const char *headers;
} kinds[] = {
    {"index.html", SAFE_HEADERS HTML CONSOLE_POLICY},
    {"preview.html", SAFE_HEADERS HTML FRAME_POLICY},
    {".js", SAFE_HEADERS "Content-Type: text/javascript; charset=utf-8\r\n"},
    {".css", SAFE_HEADERS "Content-Type: text/css; charset=utf-8\r\n"},
    {".svg", SAFE_HEADERS "Content-Type: image/svg+xml\r\n"},
};

static struct slice console_file(struct slice name)
{
    if (slice_is(name, "chart-library.js"))
        return (struct slice){(const char *)chart_library, sizeof chart_library};
    struct buffer path = {0};
    buffer_add_text(&path, "console/");
    buffer_add(&path, name);
    struct slice bytes = web_file(buffer_text(&path));
    buffer_free(&path);
    return bytes;
}

static void serve_file(const struct http_request *request, struct slice name)
{
    struct slice bytes = console_file(name);
    for (size_t i = 0; bytes.size > 0 && i < COUNT_OF(kinds); i++) {
        struct slice ending = slice_of(kinds[i].ending);
        if (name.size >= ending.size &&
            slice_equal(slice_after(name, name.size - ending.size), ending)) {
            http_respond(request->exchange,
                         &(struct http_response){200, slice_of(kinds[i].headers), bytes});
            return;
        }
    }
    http_refuse(request->exchange, 404, "not_found", "The console has no such file.");
}

void show_console(const struct http_request *request)
{
    serve_file(request, SLICE("index.html"));
}

void show_console_file(const struct http_request *request)
{
    if (!slice_is(request->parameters[0], "pulse"))
        serve_file(request, request->parameters[0]);
    else if (need_support(request))
        console_show_pulse(request);
}

void preview_page(const struct http_request *request)
{
    struct field_errors errors = {0};
    struct sale_file file = {0};
    const struct definition *definition = NULL;
    if (sale_file_read(request->body, SALE_FILE_JSON, &file, &errors)) {
        definition = definition_unpack(buffer_slice(&file.packed));
        CHECK(definition != NULL);
        defining_check(definition, 0, &errors);
    }
    if (definition == NULL || errors.count > 0) {
        api_call_read(api_call_new(request), NULL, &errors);
    } else {
        struct baked_page page = page_bake(SLICE("preview"), definition, NULL);
        http_respond(request->exchange,
                     &(struct http_response){200, SLICE(SAFE_HEADERS HTML FRAME_POLICY),
                                             buffer_slice(&page.html)});
        baked_page_free(&page);
    }
    if (definition != NULL)
        definition_release(definition);
    buffer_free(&file.packed);
}
