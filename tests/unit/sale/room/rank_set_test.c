#include "base/rng.h"
#include "sale/room/rank_set.h"
#include "unit.h"

static const uint8_t seed[RNG_SEED_BYTES] = {7};

TEST(a_rank_set_agrees_with_an_array_as_it_grows_and_empties)
{
    enum { RANKS = 5000 };
    static bool members[RANKS];
    struct rng *rng = rng_new(seed);
    struct rank_set set = {0};
    for (uint32_t step = 1; step < 2 * RANKS; step++) {
        uint32_t rank = step < RANKS ? (uint32_t)(rng_word(rng) % step) : step - RANKS;
        if (step < RANKS || members[rank])
            rank_set_put(&set, rank, members[rank] = !members[rank]);
        uint32_t bound = (uint32_t)(rng_word(rng) % (UINT64_C(2) * RANKS));
        uint32_t below = 0;
        uint32_t first = RANK_NONE;
        for (uint32_t i = RANKS; i-- > 0;) {
            below += members[i] && i < bound;
            first = members[i] ? i : first;
        }
        assert_int_equal(rank_set_count_below(&set, bound), below);
        assert_int_equal(rank_set_first(&set), first);
    }
    rank_set_free(&set);
    rng_free(rng);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rank_set_agrees_with_an_array_as_it_grows_and_empties),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
