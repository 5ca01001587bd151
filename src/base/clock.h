/* clock.h - the machine's clocks. The rules never read them; they are handed the time. */
#pragma once

#include <stdint.h>

/* Milliseconds since 1970 UTC. */
int64_t clock_now_ms(void);

/* For measuring how long something took; never jumps. */
int64_t clock_steady_us(void);
