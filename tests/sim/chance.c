#include "chance.h"

#include <string.h>
#include <unistd.h>

static uint64_t state;

/* Stands in for libc's, so that the seed of the hash tables is the same in every process. */
int getentropy(void *buffer, size_t length)
{
    memset(buffer, 0x5a, length);
    return 0;
}

void chance_start(uint64_t seed)
{
    state = seed;
}

/* SplitMix64. */
uint64_t chance_word(void)
{
    uint64_t word = state += UINT64_C(0x9e3779b97f4a7c15);
    word = (word ^ word >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    word = (word ^ word >> 27) * UINT64_C(0x94d049bb133111eb);
    return word ^ word >> 31;
}

int below(int64_t count)
{
    return (int)between(0, count - 1);
}

int64_t between(int64_t least, int64_t most)
{
    return most <= least ? least : least + (int64_t)(chance_word() % (uint64_t)(most - least + 1));
}

bool one_in(int count)
{
    return count > 0 && below(count) == 0;
}

int weighted(const int *weights, int count)
{
    int total = 0;
    for (int i = 0; i < count; i++)
        total += weights[i];
    int position = 0;
    for (int roll = below(total); position < count - 1 && roll >= weights[position]; position++)
        roll -= weights[position];
    return position;
}
