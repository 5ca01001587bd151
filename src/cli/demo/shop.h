/* shop.h - the pretend shop: a sign-in page and a pay page, served on a thread of their own. */
#pragma once

#include "cli/demo/node.h"

struct shop;

/* Takes a free port on the node's own host. The node must outlive the shop. */
struct shop *shop_start(const struct node *node, struct error *err);
const char *shop_url(const struct shop *shop);

/* Answers the requests that have begun, and frees the shop. */
void shop_stop(struct shop *shop);
