/* redirects.h - what the port of plain HTTP serves beside HTTPS: the way there, and the files by
 * which a certificate authority checks that this machine has the name (RFC 8555, section 8.3). */
#pragma once

#include "http/route.h"

struct redirects {
    const char *https_port;   /* With its colon. */
    const char *acme_webroot; /* Or NULL. */
};

/* `redirects` must outlive the site. It reads files, so give it a loop of its own. */
struct http_site redirects_site(struct redirects *redirects);
