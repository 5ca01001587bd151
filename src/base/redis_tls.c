#include "base/redis_tls.h"

#ifdef ONSALE_REDIS_TLS

#include "base/check.h"

#include <hiredis/hiredis.h>
#include <hiredis/hiredis_ssl.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

bool redis_tls_is_built(struct error *err)
{
    (void)err;
    return true;
}

static bool load_files(SSL_CTX *context, const struct redis_address *address, struct error *err)
{
    const char *certificate = address->certificate_file;
    const char *key = address->key_file[0] != '\0' ? address->key_file : certificate;
    if ((address->ca_file[0] != '\0' ? SSL_CTX_load_verify_file(context, address->ca_file)
                                     : SSL_CTX_set_default_verify_paths(context)) != 1)
        return error_set(err, "cannot read the certificates of tls_ca");
    if (certificate[0] != '\0' &&
        (SSL_CTX_use_certificate_chain_file(context, certificate) != 1 ||
         SSL_CTX_use_PrivateKey_file(context, key, SSL_FILETYPE_PEM) != 1))
        return error_set(err, "cannot read a certificate and its key from tls_cert and tls_key");
    return true;
}

/* hiredis's own contexts accept a certificate that was issued to any name. */
static bool shake_hands(redisContext *link, SSL *tls, const char *host, struct error *err)
{
    SSL_set_verify(tls, SSL_VERIFY_PEER, NULL);
    bool is_named = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), host) == 1 ||
                    (SSL_set1_host(tls, host) == 1 && SSL_set_tlsext_host_name(tls, host) == 1);
    if (is_named && redisInitiateSSL(link, tls) == REDIS_OK)
        return true; /* The link now owns it. */
    long verdict = SSL_get_verify_result(tls);
    SSL_free(tls);
    return error_set(err, "cannot start TLS with Redis: %s",
                     verdict != X509_V_OK ? X509_verify_cert_error_string(verdict) : link->errstr);
}

bool redis_tls_start(struct redisContext *link, const struct redis_address *address,
                     struct error *err)
{
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    CHECK(context != NULL && SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) == 1);
    bool has_started = load_files(context, address, err);
    if (has_started) {
        SSL *tls = SSL_new(context);
        CHECK(tls != NULL);
        has_started = shake_hands(link, tls, address->host, err);
    }
    SSL_CTX_free(context);
    ERR_clear_error();
    return has_started;
}

#else

bool redis_tls_is_built(struct error *err)
{
    return error_set(err,
                     "rediss:// needs TLS, which this build's hiredis lacks; build with hiredis "
                     "1.0 or later, or use redis:// on a private network or through a tunnel");
}

bool redis_tls_start(struct redisContext *link, const struct redis_address *address,
                     struct error *err)
{
    (void)link, (void)address;
    return redis_tls_is_built(err);
}

#endif
