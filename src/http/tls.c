#include "http/tls.h"

#include "base/check.h"
#include "base/memory.h"
#include "http/certificate.h"

#include <errno.h>
#include <stdlib.h>

/* A browser's whole handshake is about 2 KB. */
enum { RECORD_BYTES = 16384, HANDSHAKE_BYTES_MAX = 32 * 1024 };

struct tls {
    gnutls_session_t session;
    struct key_pair *pair;
    bool is_open;
    bool awaits_more;
    bool owes_ticket; /* It goes with the first reply, which saves a packet. */
    size_t handshake_bytes;

    /* Of the call that is under way. */
    struct slice unread;
    struct buffer *out;
};

static ssize_t pull(gnutls_transport_ptr_t context, void *room, size_t room_bytes)
{
    struct tls *tls = context;
    if (tls->unread.size == 0) {
        tls->awaits_more = true;
        gnutls_transport_set_errno(tls->session, EAGAIN);
        return -1;
    }
    size_t size = slice_copy(slice_first(tls->unread, room_bytes), room).size;
    tls->unread = slice_after(tls->unread, size);
    return (ssize_t)size;
}

static ssize_t push(gnutls_transport_ptr_t context, const void *bytes, size_t size)
{
    buffer_add(((struct tls *)context)->out, (struct slice){bytes, size});
    return (ssize_t)size;
}

struct tls *tls_new(struct http_certificate *certificate)
{
    static const gnutls_datum_t protocol = {(unsigned char *)"http/1.1", sizeof "http/1.1" - 1};
    struct tls *tls = memory_zeroed(sizeof *tls);
    struct key_pair *pair = tls->pair = http_certificate_share(certificate);
    const gnutls_datum_t ticket_key = {pair->ticket_key, TICKET_KEY_BYTES};
    CHECK(gnutls_init(&tls->session,
                      GNUTLS_SERVER | GNUTLS_NONBLOCK | GNUTLS_NO_AUTO_SEND_TICKET) == 0);
    CHECK(gnutls_priority_set(tls->session, pair->priorities) == 0);
    CHECK(gnutls_credentials_set(tls->session, GNUTLS_CRD_CERTIFICATE, pair->credentials) == 0);
    CHECK(gnutls_session_ticket_enable_server(tls->session, &ticket_key) == 0);
    CHECK(gnutls_alpn_set_protocols(tls->session, &protocol, 1, 0) == 0);
    gnutls_handshake_set_timeout(tls->session, 0); /* The connection has its own deadlines. */
    gnutls_transport_set_ptr(tls->session, tls);
    gnutls_transport_set_pull_function(tls->session, pull);
    gnutls_transport_set_push_function(tls->session, push);
    return tls;
}

void tls_free(struct tls *tls)
{
    if (tls == NULL)
        return;
    gnutls_deinit(tls->session);
    http_certificate_release(tls->pair);
    free(tls);
}

/* GnuTLS also says "again" after a message that holds no data, with more still to read. */
static bool should_go_on(const struct tls *tls, size_t unread_before)
{
    return tls->unread.size > 0 && tls->unread.size < unread_before;
}

static enum tls_state shake_hands(struct tls *tls)
{
    tls->handshake_bytes += tls->unread.size;
    int code;
    size_t unread;
    do {
        unread = tls->unread.size;
        code = gnutls_handshake(tls->session);
    } while (code == GNUTLS_E_AGAIN && should_go_on(tls, unread));
    if (code == GNUTLS_E_AGAIN)
        return tls->handshake_bytes > HANDSHAKE_BYTES_MAX ? TLS_FAILED : TLS_HANDSHAKING;
    if (code < 0) {
        gnutls_alert_send_appropriate(tls->session, code);
        return TLS_FAILED;
    }
    tls->is_open = tls->owes_ticket = true;
    return TLS_OPEN;
}

/* Anything else, such as a request to renegotiate, ends the connection. */
static enum tls_state decrypt(struct tls *tls, struct buffer *plain)
{
    tls->awaits_more = false;
    while (tls->unread.size > 0 || gnutls_record_check_pending(tls->session) > 0) {
        size_t unread = tls->unread.size;
        ssize_t size =
            gnutls_record_recv(tls->session, buffer_room(plain, RECORD_BYTES), RECORD_BYTES);
        if (size == 0)
            return TLS_CLOSED;
        if (size > 0)
            plain->size += (size_t)size;
        else if (size != GNUTLS_E_AGAIN || tls->unread.size == unread)
            return TLS_FAILED;
    }
    return TLS_OPEN;
}

enum tls_state tls_receive(struct tls *tls, struct slice bytes, struct buffer *plain,
                           struct buffer *reply)
{
    tls->unread = bytes;
    tls->out = reply;
    enum tls_state state = tls->is_open ? TLS_OPEN : shake_hands(tls);
    return state == TLS_OPEN ? decrypt(tls, plain) : state;
}

bool tls_awaits_more(const struct tls *tls)
{
    return tls->awaits_more;
}

bool tls_encrypt(struct tls *tls, struct slice plain, struct buffer *records)
{
    tls->out = records;
    /* It is refused, harmlessly, for TLS 1.2 and for a client that cannot resume. */
    if (tls->owes_ticket)
        (void)gnutls_session_ticket_send(tls->session, 1, 0);
    tls->owes_ticket = false;
    while (plain.size > 0) {
        ssize_t size = gnutls_record_send(tls->session, plain.data, plain.size);
        if (size <= 0)
            return false;
        plain = slice_after(plain, (size_t)size);
    }
    return true;
}

void tls_close(struct tls *tls, struct buffer *records)
{
    tls->out = records;
    (void)gnutls_bye(tls->session, GNUTLS_SHUT_WR);
}
