#include "cli/audit/shares.h"

bool shares_allow_definition(const struct account *account, const struct definition *next,
                             struct error *err)
{
    const struct definition *was = account->definition;
    if (was == NULL || (!definition_is_packet(was) && !definition_is_packet(next)))
        return true;
    if (definition_is_packet(was) != definition_is_packet(next))
        return error_set(err, "changes between a sale and a red packet");
    bool is_same = next->packet.amount == was->packet.amount &&
                   next->packet.split == was->packet.split &&
                   next->items[0].stock == was->items[0].stock;
    return is_same || account->orders.count == 0 ||
           error_set(err, "changes its amount, shares or split although it has been grabbed");
}

bool shares_allow_sale_fact(const struct account *account, const struct fact *fact,
                            struct error *err)
{
    if (account->definition == NULL)
        return true;
    const struct packet_terms *packet = &account->definition->packet;
    const struct payout *payout = &fact->payout;
    if (fact->type == FACT_CLOSED &&
        (payout->amount != packet->amount || payout->won != account->won ||
         !slice_equal(payout->sender, packet->sender)))
        return error_set(err, "misstates what is to be returned, or to whom");
    if (!definition_is_packet(account->definition))
        return true;
    if (fact->type == FACT_DELETED)
        return account->closed || error_set(err, "is deleted without saying what is left");
    return !account->closed || fact->type == FACT_RESUMED ||
           error_set(err, "changes after saying what is left");
}

bool shares_take(struct account *account, int64_t amount, int64_t time_ms, struct error *err)
{
    const struct packet_terms *packet = &account->definition->packet;
    int64_t shares = account->definition->items[0].stock;
    int64_t shares_left = shares - account->units_out;
    account->won += amount;
    int64_t left = packet->amount - account->won;
    int64_t even = packet->amount / shares;

    if (time_ms >= account->opened_ms + (int64_t)packet->expire_seconds * 1000)
        return error_set(err, "is won after the red packet expired");
    if (amount == 0)
        return error_set(err, "wins nothing");
    if (left < shares_left)
        return error_set(err, "wins more than the red packet can spare");
    if (shares_left == 0 && left > 0)
        return error_set(err, "is the last share, and leaves some of the amount over");
    if (packet->split == SPLIT_EQUAL && amount != even && amount != even + 1)
        return error_set(err, "is not an equal share");
    return true;
}
