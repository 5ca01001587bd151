#include "cli/doctor/findings.h"

#include "cli/admin/admin.h"
#include "cli/terminal.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    OFFSET_WARNING_MS = 250,
    OFFSET_FAULT_MS = 2000,
    LATENCY_WARNING_MS = 10,
    LATENCY_FAULT_MS = 500,
};

static const char *const grade_names[GRADE_COUNT] = {"unchecked", "ok", "warning", "fault"};

void findings_add(struct findings *findings, const char *check, enum grade grade, const char *mend,
                  const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    /* A path, or a message that was cut short, may not be UTF-8. */
    json_t *detail = json_string(text);
    for (char *at = text; detail == NULL && *at != '\0'; at++)
        if (!isascii(*at))
            *at = '?';
    findings->counts[grade]++;
    json_array_append_new(findings->list,
                          json_pack("{ss ss so ss?}", "check", check, "status", grade_names[grade],
                                    "detail", detail != NULL ? detail : json_string(text), "mend",
                                    grade == GRADE_OK ? NULL : mend));
}

enum grade grade_of(double value, double warning_above, double fault_above)
{
    if (value > fault_above)
        return GRADE_FAULT;
    return value > warning_above ? GRADE_WARNING : GRADE_OK;
}

void findings_add_offset(struct findings *findings, const char *whose, const char *against,
                         int64_t offset_ms, int64_t doubt_ms)
{
    long long gap_ms = llabs(offset_ms);
    findings_add(findings, "clock",
                 grade_of((double)(gap_ms - doubt_ms), OFFSET_WARNING_MS, OFFSET_FAULT_MS),
                 "Synchronise both machines with the same NTP servers: timedatectl set-ntp true",
                 "%s: its clock differs by %lld ms from %s", whose, gap_ms, against);
}

void findings_add_latency(struct findings *findings, const char *whose, const char *what,
                          double time_ms)
{
    findings_add(findings, "sync", grade_of(time_ms, LATENCY_WARNING_MS, LATENCY_FAULT_MS),
                 "Every order waits for this. Put the store on an SSD that nothing else is busy "
                 "with, in the same zone as the nodes",
                 "%s: %s takes %.2f ms", whose, what, time_ms);
}

static void print_finding(const json_t *finding)
{
    printf("%-10s %-9s ", admin_text(finding, "status"), admin_text(finding, "check"));
    terminal_print(stdout, slice_of(admin_text(finding, "detail")));
    const char *mend = admin_text(finding, "mend");
    if (mend[0] != '\0') {
        printf("\n%20s -> ", "");
        terminal_print(stdout, slice_of(mend));
    }
    putchar('\n');
}

void findings_print(const struct findings *findings, bool as_json)
{
    const size_t *counts = findings->counts;
    if (as_json) {
        json_t *json = json_pack("{sI sI sI sO}", "faults", (json_int_t)counts[GRADE_FAULT],
                                 "warnings", (json_int_t)counts[GRADE_WARNING], "unchecked",
                                 (json_int_t)counts[GRADE_UNCHECKED], "findings", findings->list);
        terminal_print_json(json);
        json_decref(json);
        return;
    }
    for (size_t i = 0; i < json_array_size(findings->list); i++)
        print_finding(json_array_get(findings->list, i));
    printf("\nFaults: %zu. Warnings: %zu. Not checked: %zu. Ok: %zu.\n", counts[GRADE_FAULT],
           counts[GRADE_WARNING], counts[GRADE_UNCHECKED], counts[GRADE_OK]);
}
