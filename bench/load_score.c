#include "load_score.h"

#include "base/check.h"
#include "base/slice.h"

#include <stdio.h>
#include <sys/param.h>

enum { BUCKET_US = 10, BUCKETS = 6000000, STATUSES = 600, CODES = 32, CODE_BYTES = 64 };

static struct {
    long answered, statuses[STATUSES], buckets[BUCKETS];
    int64_t slowest_us;
    struct {
        char name[CODE_BYTES];
        long count;
    } codes[CODES];
} score;

void score_answer(int status, int64_t took_us)
{
    score.buckets[MIN(took_us / BUCKET_US, BUCKETS - 1)]++;
    score.slowest_us = MAX(score.slowest_us, took_us);
    score.statuses[status % STATUSES]++;
    score.answered++;
}

void score_refusal(const char *body)
{
    static const char member[] = "\"code\":\"";
    const char *found = strstr(body, member);
    if (found == NULL)
        return;
    found += strlen(member);
    struct slice code = {found, strcspn(found, "\"")};
    size_t i = 0;
    while (i < CODES && score.codes[i].count > 0 && !slice_is(code, score.codes[i].name))
        i++;
    CHECK(i < CODES && code.size < CODE_BYTES);
    if (score.codes[i].count++ == 0)
        slice_copy(code, score.codes[i].name);
}

static double percentile_ms(long percent)
{
    long bucket = 0;
    for (long seen = score.buckets[0]; seen * 100 < score.answered * percent;)
        seen += score.buckets[++bucket];
    return (double)(bucket + 1) * BUCKET_US / 1000;
}

void score_print(double seconds)
{
    printf("{\"seconds\":%.6f,\"answered\":%ld,\"perSecond\":%.0f,", seconds, score.answered,
           (double)score.answered / seconds);
    printf("\"p50\":%.2f,\"p95\":%.2f,\"p99\":%.2f,\"slowest\":%.2f,", percentile_ms(50),
           percentile_ms(95), percentile_ms(99), (double)score.slowest_us / 1000);
    printf("\"statuses\":{");
    for (int status = 0, shown = 0; status < STATUSES; status++)
        if (score.statuses[status] > 0)
            printf("%s\"%d\":%ld", shown++ > 0 ? "," : "", status, score.statuses[status]);
    printf("},\"codes\":{");
    for (size_t i = 0; i < CODES && score.codes[i].count > 0; i++)
        printf("%s\"%s\":%ld", i > 0 ? "," : "", score.codes[i].name, score.codes[i].count);
    puts("}}");
}
