/* shop.h - the pretend shop: a sign-in page and a pay page, served on a thread of their own.
 *
 * It signs in anyone, and takes payment from no one. It has one sale, so it sends every buyer back
 * to that page, whatever `return_to` says. */
#pragma once

#include "cli/demo/node.h"
#include "server/loop.h"

struct shop {
    char url[NODE_URL_BYTES];
    const struct node *node;
    struct http_site site;
    struct http_listener *listener;
    struct loop *loop;
};

/* Takes a free port on the node's own host. Neither may move or end until the shop is stopped. */
bool shop_start(struct shop *shop, const struct node *node, struct error *err);

/* Answers the requests that have begun. Accepts a shop that failed to start. */
void shop_stop(struct shop *shop);
