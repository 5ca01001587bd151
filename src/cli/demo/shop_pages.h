/* shop_pages.h - what the pretend shop does: it signs in anyone, and takes payment from no one.
 * It has one sale, so it sends every buyer back to that page, whatever `return_to` says. */
#pragma once

#include "cli/demo/node.h"
#include "http/route.h"

#include <uv.h>

struct shop_pages {
    const struct node *node;
    uv_loop_t *loop;
};

/* `pages` must outlive the site. */
struct http_site shop_pages_site(struct shop_pages *pages);
