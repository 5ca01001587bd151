#include "http/authorities.h"

#include "base/check.h"

#include <openssl/ssl.h>
#include <stdio.h>
#include <string.h>

static bool curl_shares_our_openssl(void)
{
    char ours[32];
    int size = snprintf(ours, sizeof ours, "OpenSSL/%d.", OPENSSL_VERSION_MAJOR);
    const char *theirs = curl_version_info(CURLVERSION_NOW)->ssl_version;
    return theirs != NULL && strncmp(theirs, ours, (size_t)size) == 0;
}

static X509_STORE *read_store(void)
{
    if (!curl_shares_our_openssl())
        return NULL;
    X509_STORE *authorities = X509_STORE_new();
    CHECK(authorities != NULL && X509_STORE_set_default_paths(authorities) == 1);
    /* As libcurl does, so that an intermediate authority in the file is trusted too. */
    X509_STORE_set_flags(authorities, X509_V_FLAG_PARTIAL_CHAIN);
    return authorities;
}

static CURLcode on_new_context(CURL *curl, void *context, void *authorities)
{
    (void)curl;
    return SSL_CTX_set1_verify_cert_store(context, authorities) == 1 ? CURLE_OK
                                                                     : CURLE_SSL_CACERT_BADFILE;
}

void http_authorities_use(struct http_authorities *authorities, CURL *curl)
{
    if (!authorities->are_read)
        *authorities = (struct http_authorities){true, read_store()};
    if (authorities->store == NULL ||
        curl_easy_setopt(curl, CURLOPT_SSL_CTX_FUNCTION, on_new_context) != CURLE_OK)
        return;
    curl_easy_setopt(curl, CURLOPT_SSL_CTX_DATA, authorities->store);
    curl_easy_setopt(curl, CURLOPT_CAINFO, NULL);
    curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
}
