/* authorities.h - the certificate authorities, read once for many connections. Left to itself,
 * libcurl parses the whole bundle for each, which takes tens of milliseconds. */
#pragma once

#include <curl/curl.h>
#include <openssl/x509.h>
#include <stdbool.h>

/* Zero it, and free `store` once no call is out. */
struct http_authorities {
    bool are_read;
    X509_STORE *store; /* NULL if libcurl uses another TLS library than this program does. */
};

/* Has the handle trust the system's authorities, and those of SSL_CERT_FILE. Blocks the first time,
 * to read them. */
void http_authorities_use(struct http_authorities *authorities, CURL *curl);
