#include "cli/plan/quantity.h"

#include "base/check.h"
#include "cli/options.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

/* 0 for a suffix that the unit does not have. */
static double factor_of(const char *suffix, enum unit unit)
{
    static const struct {
        const char *name;
        double factor;
        bool is_bytes;
    } suffixes[] = {
        {"", 1, false},      {"k", 1e3, false},      {"m", 1e6, false}, {"million", 1e6, false},
        {"b", 1, true},      {"kb", 1e3, true},      {"mb", 1e6, true}, {"gb", 1e9, true},
        {"kib", 1024, true}, {"mib", 1048576, true},
    };
    if (unit == UNIT_SECONDS) /* Here 5m would mean minutes. */
        return *suffix == '\0' || strcmp(suffix, "s") == 0;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (strcasecmp(suffix, suffixes[i].name) == 0)
            return !suffixes[i].is_bytes || unit == UNIT_BYTES ? suffixes[i].factor : 0;
    return 0;
}

/* Appends the digits at `*at` to `number`, moves past them, and returns how many there were. */
static size_t take_digits(const char **at, double *number)
{
    size_t count = strspn(*at, DIGITS);
    for (size_t i = 0; i < count; i++)
        *number = *number * 10 + *(*at)++ - '0';
    return count;
}

bool quantity_read(const char *text, enum unit unit, double *value)
{
    const char *at = text + strspn(text, " ");
    double digits = 0;
    size_t leading = take_digits(&at, &digits);
    bool may_group = leading <= 3 && digits > 0;
    while (may_group && *at != '\0' && strchr(",_' ", *at) != NULL && strspn(at + 1, DIGITS) == 3) {
        at++;
        take_digits(&at, &digits);
    }
    double divisor = 1;
    if (*at == '.') {
        at++;
        size_t decimals = take_digits(&at, &digits);
        if (decimals == 0 || (decimals == 3 && may_group))
            return false;
        while (decimals-- > 0)
            divisor *= 10;
    }
    *value = digits * factor_of(at + strspn(at, " "), unit) / divisor;
    return *value > 0 && *value <= TYPED_MAX &&
           (unit != UNIT_COUNT || *value == (double)(int64_t)*value);
}

double quantity_option(const char *command, const char *name, const char *text, enum unit unit)
{
    static const char *const examples[] = {
        [UNIT_COUNT] = "a whole number, such as 40000, 40,000 or 1.5m",
        [UNIT_PER_SECOND] = "a number, such as 50 or 2.5",
        [UNIT_SECONDS] = "seconds, such as 90",
        [UNIT_BYTES] = "a size, such as 200KB or 1.5MB",
    };
    CHECK(unit < COUNT_OF(examples));
    double value = 0;
    if (text != NULL && !quantity_read(text, unit, &value))
        options_refuse(command, "--%s takes %s, above 0 and up to %s; not \"%s\"", name,
                       examples[unit], SHOW(TYPED_MAX), text);
    return value;
}

/* Decimals appear only where they matter. */
static struct shown show_plain(double value, const char *name)
{
    char plain[32];
    snprintf(plain, sizeof plain, value < 999.5 ? "%.3g" : "%.0f", value);
    size_t whole = strspn(plain, DIGITS);
    struct shown shown = {0};
    size_t size = 0;
    for (size_t i = 0; plain[i] != '\0'; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            shown.text[size++] = ',';
        shown.text[size++] = plain[i];
    }
    snprintf(shown.text + size, sizeof shown.text - size, "%s", name);
    return shown;
}

static struct shown show_scaled(double value, const char *const names[static 5])
{
    size_t step = 0;
    for (; step < 4 && value >= 999.5; step++)
        value /= 1000;
    return show_plain(value, names[step]);
}

struct shown quantity_show(double value, enum unit unit)
{
    static const char *const bytes[] = {" bytes", " KB", " MB", " GB", " TB"};
    static const char *const bits[] = {" bit/s", " kbit/s", " Mbit/s", " Gbit/s", " Tbit/s"};
    switch (unit) {
    case UNIT_BYTES:
        return show_scaled(value, bytes);
    case UNIT_BITS_PER_SECOND:
        return show_scaled(value, bits);
    case UNIT_PER_SECOND:
        return show_plain(value, " a second");
    case UNIT_SECONDS:
        return show_plain(value, " s");
    default:
        return show_plain(value, "");
    }
}
