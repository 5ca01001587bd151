#include "hearings.h"

#include "model/model.h"

#include <sys/param.h>

static int64_t attempts_ms[NAMES];
static int64_t answers_ms[NAMES][BUYERS];

void hearings_start(void)
{
    memset(attempts_ms, 0, sizeof attempts_ms);
    hearings_forget_answers();
}

void hearings_note_attempt(int name, int64_t now_ms)
{
    attempts_ms[name] = MAX(attempts_ms[name], now_ms);
}

void hearings_note_answer(int name, int buyer, int64_t now_ms)
{
    answers_ms[name][buyer] = now_ms;
}

void hearings_forget_answers(void)
{
    memset(answers_ms, 0, sizeof answers_ms);
}

int64_t heard_ms(ptrdiff_t name, int buyer)
{
    return buyer == ANY ? attempts_ms[name] : answers_ms[name][buyer];
}
