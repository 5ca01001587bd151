#include "cli/demo/sample.h"

#include "base/check.h"
#include "base/web_files.h"
#include "page/template.h"
#include "wire/sale_file.h"

#include <inttypes.h>
#include <openssl/evp.h>

static json_t *number_value(int64_t number)
{
    return json_sprintf("%" PRId64, number);
}

static json_t *base64_value(struct slice bytes)
{
    struct buffer text = {0};
    char *room = buffer_room(&text, bytes.size / 3 * 4 + 5);
    EVP_EncodeBlock((unsigned char *)room, (const unsigned char *)bytes.data, (int)bytes.size);
    json_t *value = json_string(room);
    buffer_free(&text);
    return value;
}

static json_t *sample_values(const struct timetable *timetable, const char *shop_url)
{
    int64_t share = timetable->stock / SAMPLE_ITEMS;
    json_t *values = json_object();
    json_object_set_new(values, "opens_at", admin_time(timetable->opens_at_ms));
    json_object_set_new(values, "closes_at", admin_time(timetable_closes_at_ms(timetable)));
    json_object_set_new(values, "hold_seconds", number_value(timetable_hold_seconds(timetable)));
    json_object_set_new(values, "grace_seconds", number_value(TIMETABLE_GRACE_SECONDS));
    json_object_set_new(values, "lawn_stock", number_value(timetable->stock - 2 * share));
    json_object_set_new(values, "terrace_stock", number_value(share));
    json_object_set_new(values, "boat_stock", number_value(share));
    json_object_set_new(values, "shop_url", json_string(shop_url));
    json_object_set_new(values, "picture", base64_value(web_file("demo/picture.svg")));
    return values;
}

static const struct definition *sample_definition(const struct timetable *timetable,
                                                  const char *shop_url)
{
    struct buffer yaml = {0};
    json_t *values = sample_values(timetable, shop_url);
    page_template_fill(&yaml, web_file("demo/sale.yaml"), values);
    json_decref(values);

    struct sale_file file = {0};
    struct field_errors errors = {0};
    CHECK(sale_file_read(buffer_slice(&yaml), SALE_FILE_YAML, &file, &errors));
    const struct definition *definition = definition_unpack(buffer_slice(&file.packed));
    buffer_free(&file.packed);
    buffer_free(&yaml);
    return definition;
}

bool sample_put(const struct node *node, const struct timetable *timetable, const char *shop_url,
                struct error *err)
{
    const struct definition *definition = sample_definition(timetable, shop_url);
    struct admin_reply reply =
        admin_call(&node->admin, "PUT", "/v1/sales/" DEMO_SALE, definition->document, err);
    definition_release(definition);
    json_decref(reply.body);
    return reply.status == 201 || error_set(err, "cannot create the sale: %s", err->message);
}
