#include "sinks/window.h"

#include "base/check.h"
#include "base/clock.h"
#include "base/memory.h"
#include "wire/event_json.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SPARE_BODY_BYTES = 4096,
    FIRST_BACKOFF_US = 100 * 1000,
    LAST_BACKOFF_US = 30 * 1000 * 1000,
};

struct parcel *window_add(struct window *window, const struct event *event, enum window_lane lane)
{
    CHECK(window->count < WINDOW_PARCELS_MAX);
    struct parcel **slot = &window->parcels[window->count++];
    if (*slot == NULL)
        *slot = memory_zeroed(sizeof **slot);
    struct parcel *parcel = *slot;
    window->lanes[lane].count++;
    *parcel = (struct parcel){
        .lane = lane,
        .type = event->fact->type,
        .order = order_of_event(event),
        .before = event->before,
        .after = event->after,
        .time_ms = event->time_ms,
        .body = {parcel->body.data, 0, parcel->body.capacity},
    };
    return parcel;
}

void window_sweep(struct window *window)
{
    size_t kept = 0;
    for (size_t i = 0; i < window->count; i++) {
        struct parcel *parcel = window->parcels[i];
        if (parcel->state == PARCEL_FINISHED ||
            (parcel->state == PARCEL_DELIVERED && !parcel_is_replay(parcel))) {
            window->lanes[parcel->lane].count--;
            window->lanes[parcel->lane].bytes -= parcel->body.size;
            if (parcel->body.capacity > SPARE_BODY_BYTES)
                buffer_free(&parcel->body);
        } else {
            window->parcels[i] = window->parcels[kept];
            window->parcels[kept++] = parcel;
        }
    }
    window->count = kept;
}

void window_free(struct window *window)
{
    for (size_t i = 0; i < WINDOW_PARCELS_MAX && window->parcels[i] != NULL; i++) {
        buffer_free(&window->parcels[i]->body);
        free(window->parcels[i]);
    }
    rng_free(window->rng);
}

void window_delivered(struct window *window, struct parcel *parcel)
{
    parcel->state = PARCEL_DELIVERED;
    window->settled++;
    window->failing = false;
}

/* Another server's words may be in any encoding, and these go into JSON. */
static void keep_printable(char *text)
{
    for (; *text != '\0'; text++)
        if ((unsigned char)*text < ' ' || (unsigned char)*text > '~')
            *text = '?';
}

void window_refused(struct window *window, struct parcel *parcel, const char *reason)
{
    parcel->state = PARCEL_REFUSED;
    window->settled++;
    snprintf(parcel->reason, sizeof parcel->reason, "%.*s", REASON_BYTES - 1, reason);
    keep_printable(parcel->reason);
    window_note_error(window, reason);
}

/* The same error again changes nothing, so that an outage is not written down at every probe. */
void window_note_error(struct window *window, const char *message)
{
    struct error error;
    error_set(&error, "%.*s", (int)strcspn(message, "\n"), message);
    keep_printable(error.message);
    if (!window->failing || strcmp(error.message, window->error.message) != 0) {
        window->error = error;
        window->error_ms = clock_now_ms();
    }
    window->failing = true;
}

int64_t backoff_us(struct rng *rng, uint32_t failures)
{
    int64_t most_us = FIRST_BACKOFF_US;
    for (; failures > 1 && most_us < LAST_BACKOFF_US; failures--)
        most_us *= 2;
    if (most_us > LAST_BACKOFF_US)
        most_us = LAST_BACKOFF_US;
    return most_us - (int64_t)(rng_below(rng) % (uint64_t)(most_us / 2));
}

void parcel_write_id(struct buffer *out, const struct parcel *parcel)
{
    event_id_write(out, &(struct event){.before = parcel->before, .after = parcel->after});
}
