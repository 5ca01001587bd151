/* json_writer.h - writes JSON straight into a buffer, since building and dumping a Jansson object
 * costs more than the rest of an order.
 *
 * The writer has no state but the text: a member or an element gets a comma unless it follows an
 * opening bracket. So start a text with json_begin, and then use json_open and json_put_*. Each
 * takes a `key` that needs no escaping, or NULL for an element of an array. */
#pragma once

#include "base/buffer.h"
#include "base/money.h"

/* Starts an object where no comma is due: a whole text, or the value after json_key. */
static inline void json_begin(struct buffer *out)
{
    buffer_add_byte(out, '{');
}

/* Starts a member or an element, and returns `out` for the call that adds its value. */
static inline __attribute__((always_inline)) struct buffer *json_key(struct buffer *out,
                                                                     const char *key)
{
    size_t key_bytes = key != NULL ? strlen(key) : 0;
    char *end = buffer_room(out, key_bytes + sizeof ",\"\":");
    if (out->size > 0 && end[-1] != '{' && end[-1] != '[')
        *end++ = ',';
    if (key != NULL)
        end = mempcpy(mempcpy(mempcpy(end, "\"", 1), key, key_bytes), "\":", 2);
    out->size = (size_t)(end - out->data);
    return out;
}

/* The same for a key that may need escaping. */
struct buffer *json_text_key(struct buffer *out, struct slice key);

/* Bare values. In a string, each byte that is not UTF-8 becomes ?. A message may quote any bytes or
 * be cut short, so all those beyond ASCII do. A time is an RFC 3339 instant. */
void json_add_string(struct buffer *out, struct slice text);
void json_add_message(struct buffer *out, const char *message);
void json_add_time(struct buffer *out, int64_t time_ms);
void json_add_money(struct buffer *out, int64_t amount, struct currency currency);
void json_add_hex(struct buffer *out, struct slice bytes);

/* For a name or other text that needs no escaping. */
static inline void json_add_plain(struct buffer *out, struct slice text)
{
    buffer_add_byte(out, '"');
    buffer_add(out, text);
    buffer_add_byte(out, '"');
}

/* Adds the members of `object`, a JSON text, to the object that is open. */
void json_put_members(struct buffer *out, struct slice object);

/* A `bracket` is { or [, and its match. It is " for a string that the caller adds piece by piece,
 * and that needs no escaping. */
#define json_open(out, key, bracket) buffer_add_byte(json_key(out, key), bracket)
#define json_close(out, bracket) buffer_add_byte(out, bracket)
#define json_put_string(out, key, text) json_add_string(json_key(out, key), text)
#define json_put_text(out, key, c_string) json_put_string(out, key, slice_of(c_string))
#define json_put_plain(out, key, text) json_add_plain(json_key(out, key), text)
#define json_put_number(out, key, number) buffer_add_number(json_key(out, key), (int64_t)(number))
#define json_put_time(out, key, time_ms) json_add_time(json_key(out, key), time_ms)
#define json_put_money(out, key, amount, currency) \
    json_add_money(json_key(out, key), amount, currency)
#define json_put_hex(out, key, bytes) json_add_hex(json_key(out, key), bytes)
#define json_put_raw(out, key, json) buffer_add(json_key(out, key), json)
#define json_put_bool(out, key, truth) \
    json_put_raw(out, key, (truth) ? SLICE("true") : SLICE("false"))
#define json_put_null(out, key) json_put_raw(out, key, SLICE("null"))

/* Each is null if the value is empty, or 0. */
void json_put_string_or_null(struct buffer *out, const char *key, struct slice text);
void json_put_number_or_null(struct buffer *out, const char *key, int64_t number);
void json_put_time_or_null(struct buffer *out, const char *key, int64_t time_ms);
