/* load_score.h - what load's requests were answered, and how soon. */
#pragma once

#include <stdint.h>

void score_answer(int status, int64_t took_us);

/* Counts the "code" of a refusal's JSON body, if it has one. */
void score_refusal(const char *body);

/* One line of JSON. Latencies are in milliseconds. */
void score_print(double seconds);
