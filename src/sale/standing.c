#include "sale/standing.h"

#include <sys/param.h>

static bool is_opened_packet(const struct standing *standing)
{
    return definition_is_packet(standing->stock.definition) && standing->opened;
}

int64_t standing_opens_ms(const struct standing *standing)
{
    return is_opened_packet(standing) ? standing->opened_ms : standing->stock.definition->opens_ms;
}

int64_t standing_closes_ms(const struct standing *standing)
{
    const struct definition *definition = standing->stock.definition;
    if (!is_opened_packet(standing))
        return definition->closes_ms;
    int64_t expires_ms = standing->opened_ms + (int64_t)definition->packet.expire_seconds * 1000;
    return MIN(definition->closes_ms, expires_ms);
}

bool standing_is_shared_out(const struct standing *standing)
{
    return is_opened_packet(standing) && stock_on_sale(&standing->stock, 0) == 0;
}

enum phase standing_scheduled_phase(const struct standing *standing, int64_t now_ms)
{
    if (standing->closed || now_ms >= standing_closes_ms(standing))
        return PHASE_CLOSED;
    if (standing->paused)
        return PHASE_PAUSED;
    return standing->opened ? PHASE_OPEN : PHASE_SCHEDULED;
}

enum phase standing_phase(const struct standing *standing, int64_t now_ms)
{
    if (standing_is_shared_out(standing))
        return PHASE_SOLD_OUT;
    enum phase phase = standing_scheduled_phase(standing, now_ms);
    if (phase != PHASE_OPEN)
        return phase;
    struct counts counts = stock_counts(&standing->stock);
    if (counts.available > 0)
        return PHASE_OPEN;
    return counts.held > 0 ? PHASE_ALL_HELD : PHASE_SOLD_OUT;
}

bool standing_presale_is_open(const struct standing *standing, size_t presale, int64_t now_ms)
{
    const struct presale *terms = &standing->stock.definition->presales[presale];
    return now_ms >= terms->opens_ms && now_ms < terms->closes_ms &&
           standing_scheduled_phase(standing, now_ms) == PHASE_SCHEDULED;
}
