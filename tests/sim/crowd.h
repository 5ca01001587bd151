/* crowd.h - makes up what buyers, the shop and the operator ask for. It peeks at the model, so that
 * most requests are about something that exists. */
#pragma once

#include "request.h"

void crowd_start(void);

/* Posts a request or a few, to any nodes. */
/* One buyer's requests, or everybody's, stop reaching the nodes, and start again. */
void crowd_go_silent(void);
void crowd_come_back(void);

void crowd_act(void);

/* A request got no answer, and will probably be sent again. */
void crowd_miss(const struct request *request);

struct model_sale;
struct request request_for_order(enum operation operation, const struct model_sale *sale,
                                 int number);
