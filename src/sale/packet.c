#include "sale/packet.h"

#include "base/check.h"
#include "sale/ceilings.h"

void packet_pack(struct buffer *out, const struct packet_terms *packet)
{
    pack_number(out, (uint64_t)packet->amount);
    pack_number(out, packet->split);
    pack_number(out, (uint64_t)packet->expire_seconds);
    pack_text(out, packet->sender);
    required_claim_pack(out, &packet->claim);
    pack_text(out, packet->buyers);
}

void packet_unpack(struct unpacker *in, struct packet_terms *packet)
{
    packet->amount = (int64_t)unpack_number(in, PRICE_MAX);
    packet->split = (enum packet_split)unpack_number(in, SPLIT_EQUAL);
    packet->expire_seconds = (int32_t)unpack_number(in, PACKET_SECONDS_MAX);
    packet->sender = unpack_text(in, BUYER_BYTES);
    required_claim_unpack(in, &packet->claim);
    packet->buyers = unpack_text(in, SALE_DOCUMENT_BYTES);
    if (packet->amount == 0)
        unpack_fail(in);
}

bool packet_lists(const struct packet_terms *packet, struct slice buyer)
{
    for (struct unpacker in = {.rest = packet->buyers}; in.rest.size > 0;)
        if (slice_equal(unpack_text(&in, BUYER_BYTES), buyer))
            return true;
    return false;
}

/* A roll in the last, incomplete run of `count` would favour low numbers, so it is thrown again. */
static int64_t roll_below(struct rng *rng, int64_t count)
{
    for (;;) {
        uint64_t roll = rng_word(rng);
        uint64_t number = roll % (uint64_t)count;
        if (roll - number <= UINT64_MAX - (uint64_t)count + 1)
            return (int64_t)number;
    }
}

/* Cutting the amount at shares - 1 distinct points makes every split as likely as any other, so no
 * position is favoured in any way. This share ends at the first cut. Floyd's sampling picks the
 * cuts; it repoints a repeated one with a higher one, which cannot change the least. */
static int64_t draw_first_cut(int64_t amount, int64_t shares, struct rng *rng)
{
    int64_t least = amount;
    for (int64_t points = amount - shares + 1; points < amount; points++) {
        int64_t cut = 1 + roll_below(rng, points);
        least = cut < least ? cut : least;
    }
    return least;
}

int64_t packet_draw_share(enum packet_split split, int64_t amount, int64_t shares, struct rng *rng)
{
    CHECK(shares > 0 && amount >= shares);
    if (split == SPLIT_RANDOM)
        return draw_first_cut(amount, shares, rng);
    return amount / shares + (roll_below(rng, shares) < amount % shares);
}
