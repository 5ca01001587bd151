/* report.c - the findings, for a person or as JSON. */
#include "base/hex.h"
#include "base/json_writer.h"
#include "base/sha256.h"
#include "cli/audit/audit.h"
#include "cli/audit/checker.h"
#include "wire/order_json.h"

#include <ctype.h>
#include <inttypes.h>

static void write_money(struct buffer *out, money_sum sum, struct currency currency)
{
    const int64_t base = MONEY_MAX + 1;
    int64_t high = (int64_t)(sum / base);
    int64_t low = (int64_t)(sum % base);
    if (high == 0) {
        money_write(out, low, currency);
        return;
    }
    /* A leading 1 keeps the lower part's zeros, and gives way to the higher part's last digit. */
    if (high >= 10)
        buffer_add_number(out, high / 10);
    size_t first_digit = out->size;
    money_write(out, base + low, currency);
    out->data[first_digit] = (char)('0' + high % 10);
}

static const char *phase_of(const struct account *account)
{
    if (account->deleted)
        return "deleted";
    if (account->closed)
        return "closed";
    if (account->paused)
        return "paused";
    return account->opened ? "open" : "scheduled";
}

/* A red packet's orders are all won, and no other sale's are. */
static enum order_status first_status(const struct account *account)
{
    return definition_is_packet(account->definition) ? ORDER_WON : ORDER_HELD;
}

static enum order_status last_status(const struct account *account)
{
    return definition_is_packet(account->definition) ? ORDER_WON : ORDER_REFUNDED;
}

/* Adds the seed and its SHA-256, for comparing with what was published before the opening. */
static void write_draw(struct buffer *out, const struct draw_record *draw, enum audit_format format)
{
    struct slice seed = {draw->seed, sizeof draw->seed};
    struct sha256 commitment = sha256_of(seed);
    buffer_add_format(
        out, format == AUDIT_TEXT ? "  shuffled %u by seed " : "{\"shuffled\":%u,\"seed\":\"",
        draw->count);
    hex_write(out, seed);
    buffer_add_text(out, format == AUDIT_TEXT ? "\n  commitment " : "\",\"commitment\":\"");
    hex_write(out, sha256_slice(&commitment));
    buffer_add_text(out, format == AUDIT_TEXT ? "\n" : "\"}");
}

static void write_draws(struct buffer *out, const struct account *account, enum audit_format format)
{
    const struct draw_record *draws = (const void *)account->draws.data;
    size_t count = account->draws.size / sizeof *draws;
    for (size_t i = 0; i < count; i++) {
        if (format == AUDIT_JSON && i + 1 < count)
            buffer_add_text(out, i == 0 ? ",\"earlier_draws\":[" : ",");
        else if (format == AUDIT_JSON)
            buffer_add_text(out, i == 0 ? ",\"draw\":" : "],\"draw\":");
        write_draw(out, &draws[i], format);
    }
}

static void write_sale_text(struct buffer *out, const struct account *account)
{
    struct currency currency = account->definition->currency;
    int64_t stock = account_stock(account);
    int64_t held = account->by_status[ORDER_HELD].units;
    buffer_add_format(out,
                      "%s (%s%s): stock %" PRId64 " = %" PRId64 " available + %" PRId64
                      " held + %" PRId64 " paid\n",
                      account->name, phase_of(account),
                      account->definition->rehearsal ? ", rehearsal" : "", stock,
                      stock - account->units_out, held, account->units_out - held);

    struct buffer money = {0};
    buffer_add_format(out, "  %-10s %10s %10s %16s\n", "status", "orders", "units", currency.code);
    for (enum order_status status = first_status(account); status <= last_status(account);
         status++) {
        const struct subtotal *sum = &account->by_status[status];
        money.size = 0;
        write_money(&money, sum->money, currency);
        buffer_add_format(out, "  %-10.*s %10" PRId64 " %10" PRId64 " %16s\n",
                          SLICE_ARGS(order_status_name(status)), sum->orders, sum->units,
                          buffer_text(&money));
    }
    buffer_free(&money);

    buffer_add_text(out, "  taken ");
    write_money(out, account->taken, currency);
    buffer_add_text(out, ", returned ");
    write_money(out, account->returned, currency);
    buffer_add_byte(out, '\n');
    write_draws(out, account, AUDIT_TEXT);
    buffer_add_byte(out, '\n');
}

static void write_sale_json(struct buffer *out, const struct account *account)
{
    struct currency currency = account->definition->currency;
    int64_t stock = account_stock(account);
    int64_t held = account->by_status[ORDER_HELD].units;
    buffer_add_format(out,
                      "{\"id\":\"%s\",\"phase\":\"%s\",\"rehearsal\":%s,\"currency\":\"%s\","
                      "\"counts\":{\"stock\":%" PRId64 ",\"available\":%" PRId64
                      ",\"held\":%" PRId64 ",\"paid\":%" PRId64 "},\"by_status\":{",
                      account->name, phase_of(account),
                      account->definition->rehearsal ? "true" : "false", currency.code, stock,
                      stock - account->units_out, held, account->units_out - held);
    for (enum order_status status = first_status(account); status <= last_status(account);
         status++) {
        const struct subtotal *sum = &account->by_status[status];
        buffer_add_format(out,
                          "%s\"%.*s\":{\"orders\":%" PRId64 ",\"units\":%" PRId64 ",\"total\":\"",
                          status == first_status(account) ? "" : ",",
                          SLICE_ARGS(order_status_name(status)), sum->orders, sum->units);
        write_money(out, sum->money, currency);
        buffer_add_text(out, "\"}");
    }
    buffer_add_text(out, "},\"taken\":\"");
    write_money(out, account->taken, currency);
    buffer_add_text(out, "\",\"returned\":\"");
    write_money(out, account->returned, currency);
    buffer_add_byte(out, '"');
    write_draws(out, account, AUDIT_JSON);
    buffer_add_byte(out, '}');
}

static void write_pass(struct buffer *out, const struct findings *findings,
                       enum audit_format format)
{
    uint32_t count = map_count(&findings->accounts);
    if (format == AUDIT_TEXT) {
        for (uint32_t i = 0; i < count; i++)
            write_sale_text(out, map_at(&findings->accounts, i)->value);
        buffer_add_format(out,
                          "Audit passed: %" PRIu32 " %s, %" PRIu64 " journal %s. Nothing was "
                          "oversold, and the money adds up.\n",
                          count, count == 1 ? "sale" : "sales", findings->entries,
                          findings->entries == 1 ? "entry" : "entries");
        return;
    }
    buffer_add_format(out, "{\"ok\":true,\"entries\":%" PRIu64 ",\"sales\":[", findings->entries);
    for (uint32_t i = 0; i < count; i++) {
        buffer_add_text(out, i > 0 ? "," : "");
        write_sale_json(out, map_at(&findings->accounts, i)->value);
    }
    buffer_add_text(out, "]}\n");
}

static void write_fault(struct buffer *out, const struct findings *findings,
                        enum audit_format format)
{
    /* The message can quote a path, or SQLite quoting a damaged file, and may be cut anywhere. */
    struct error fault = findings->fault;
    for (char *letter = fault.message; *letter != '\0'; letter++)
        if (iscntrl((unsigned char)*letter) || (format == AUDIT_JSON && !isascii(*letter)))
            *letter = '?';
    if (format == AUDIT_TEXT) {
        buffer_add_format(out, "Audit failed: %s\n", fault.message);
        return;
    }
    buffer_add_text(out, "{\"ok\":false,\"fault\":{");
    if (findings->entry > 0)
        buffer_add_format(out, "\"entry\":%" PRIu64 ",", findings->entry);
    if (findings->account != NULL && findings->account->name[0] != '\0')
        buffer_add_format(out, "\"sale\":\"%s\",", findings->account->name);
    if (findings->order.size > 0)
        buffer_add_format(out, "\"order\":\"%.*s\",", SLICE_ARGS(findings->order));
    buffer_add_text(out, "\"detail\":");
    json_add_string(out, slice_of(fault.message));
    buffer_add_text(out, "}}\n");
}

bool audit_stores(const char *const *stores, size_t count, enum audit_format format,
                  struct buffer *report)
{
    struct findings findings;
    bool passed = checker_run(stores, count, &findings);
    if (passed)
        write_pass(report, &findings, format);
    else
        write_fault(report, &findings, format);
    findings_free(&findings);
    return passed;
}
