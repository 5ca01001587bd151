#include "rig/waiting.h"

#include <stdio.h>

const char *buyer(int number)
{
    static char names[30000][12];
    (void)snprintf(names[number], sizeof *names, "b%d", number);
    return names[number];
}

void join_for(const char *item, int from, int to)
{
    for (int i = from; i < to; i++)
        EXPECT(DONE, JOIN, .buyer = buyer(i), .wants = {item});
}

void join(int from, int to)
{
    join_for(NULL, from, to);
}

struct sighting look(int number)
{
    struct act act = DO(POLL, .buyer = buyer(number));
    assert_int_equal(act.verdict, VERDICT_REPEAT);
    return act.sighting;
}

int count_admitted(int from, int to)
{
    int count = 0;
    for (int i = from; i < to; i++)
        count += look(i).status == PLACE_ADMITTED;
    return count;
}

void wait_while_polling(int seconds, int from, int to)
{
    for (int i = 0; i < seconds; i++) {
        wait_ms(1000);
        count_admitted(from, to);
    }
}
