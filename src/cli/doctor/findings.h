/* findings.h - what `onsale doctor` has found, each with how to mend it. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum grade {
    GRADE_UNCHECKED, /* It could not be told, which is not a pass. */
    GRADE_OK,
    GRADE_WARNING, /* The sale can go on, but may be slow. */
    GRADE_FAULT,   /* It would refuse buyers, lose orders or keep them from the shop. */
    GRADE_COUNT,
};

struct findings {
    json_t *list;
    size_t counts[GRADE_COUNT];
};

/* `mend` is left out of a finding that is ok. */
void findings_add(struct findings *findings, const char *check, enum grade grade, const char *mend,
                  const char *format, ...) __attribute__((format(printf, 5, 6)));

/* The grade of a figure for which less is better. */
enum grade grade_of(double value, double warning_above, double fault_above);

/* Two clocks differ by `offset_ms`, give or take `doubt_ms`. */
void findings_add_offset(struct findings *findings, const char *whose, const char *against,
                         int64_t offset_ms, int64_t doubt_ms);

/* `what` takes this long, and every order waits for it. */
void findings_add_latency(struct findings *findings, const char *whose, const char *what,
                          double time_ms);

void findings_print(const struct findings *findings, bool as_json);
