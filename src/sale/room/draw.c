#include "sale/room/draw.h"

#include "base/sha256.h"

#include <endian.h>

/* Narrower halves would need many more rounds to be fair. */
enum { HALF_BITS_MIN = 4 };

/* The count goes into the keys, so until the room closes not even the seed foretells a rank. */
struct draw draw_make(const char seed[DRAW_SEED_BYTES], uint32_t count)
{
    struct draw draw = {.count = count, .half_bits = HALF_BITS_MIN};
    while (UINT64_C(1) << 2 * draw.half_bits < count)
        draw.half_bits++;
    for (uint32_t round = 0; round < DRAW_ROUNDS; round++) {
        char input[DRAW_SEED_BYTES + 2 * sizeof(uint32_t)];
        uint32_t numbers[] = {htole32(count), htole32(round)};
        memcpy(mempcpy(input, seed, DRAW_SEED_BYTES), numbers, sizeof numbers);
        memcpy(&draw.keys[round], sha256_of((struct slice){input, sizeof input}).bytes,
               sizeof(uint64_t));
        draw.keys[round] = le64toh(draw.keys[round]);
    }
    return draw;
}

/* The finaliser of SplitMix64. */
static uint32_t mix(const struct draw *draw, uint32_t round, uint32_t half)
{
    uint64_t x = draw->keys[round] + half * UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)((x ^ x >> 31) >> (64 - draw->half_bits));
}

/* Each round undoes itself, so the same rounds backwards are the way back. */
static uint32_t walk(const struct draw *draw, uint32_t number, bool backwards)
{
    if (number >= draw->count)
        return number;
    do {
        uint32_t halves[] = {number & ((1U << draw->half_bits) - 1), number >> draw->half_bits};
        for (uint32_t i = 0; i < DRAW_ROUNDS; i++) {
            uint32_t round = backwards ? DRAW_ROUNDS - 1 - i : i;
            halves[round % 2] ^= mix(draw, round, halves[1 - round % 2]);
        }
        number = halves[1] << draw->half_bits | halves[0];
    } while (number >= draw->count);
    return number;
}

uint32_t draw_rank_of(const struct draw *draw, uint32_t place)
{
    return walk(draw, place, false);
}

uint32_t draw_place_at(const struct draw *draw, uint32_t rank)
{
    return walk(draw, rank, true);
}
