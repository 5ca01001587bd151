#include "journal_script.h"

#include "base/check.h"
#include "base/pack.h"

enum { RECORD_ENTRY = 0 };

/* Bytes that are not a record go into the body too. */
static struct slice take_body(struct slice *script)
{
    struct slice body = *script;
    while (script->size > 0 && script->data[0] != RECORD_ENTRY) {
        struct unpacker in = {.rest = *script};
        unpack_record(&in, &(struct unpacker){0});
        *script = in.rest;
    }
    body.size -= script->size;
    return body;
}

void script_append(struct journal *journal, struct slice script)
{
    struct journal_head head = {0};
    while (script.size > 0) {
        struct unpacker in = {.rest = script};
        struct unpacker fields;
        unpack_record(&in, &fields);
        script = in.rest;
        struct journal_entry entry = {.stream = (uint32_t)unpack_number(&fields, UINT32_MAX)};
        entry.time_ms = (int64_t)unpack_number(&fields, UINT64_MAX);
        entry.body = take_body(&script);
        struct error err;
        CHECK(journal_append(journal, &head, &entry, 1, &err) == JOURNAL_APPENDED);
    }
}
