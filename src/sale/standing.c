#include "sale/standing.h"

enum phase standing_scheduled_phase(const struct standing *standing, int64_t now_ms)
{
    if (standing->closed || now_ms >= standing->stock.definition->closes_ms)
        return PHASE_CLOSED;
    if (standing->paused)
        return PHASE_PAUSED;
    return standing->opened ? PHASE_OPEN : PHASE_SCHEDULED;
}

enum phase standing_phase(const struct standing *standing, int64_t now_ms)
{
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
