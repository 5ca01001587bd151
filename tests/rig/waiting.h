/* waiting.h - numbered buyers in the rig's waiting room. Ranges leave out their end. */
#pragma once

#include "rig/rig.h"

#define BY_ARRIVAL(...) .terms.queue = {.method = QUEUE_ARRIVAL, __VA_ARGS__}
#define GA_AND_VIP(general, vip)                                      \
    .items = {{.id = SLICE("ga"), .stock = (general), .price = 2500}, \
              {.id = SLICE("vip"), .stock = (vip), .price = 9000}}

const char *buyer(int number);

void join(int from, int to);
void join_for(const char *item, int from, int to);

/* Polls `node`. */
struct sighting look(int number);
int count_admitted(int from, int to);
void wait_while_polling(int seconds, int from, int to);
