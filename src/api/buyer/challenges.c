/* challenges.c - a challenge is set, solved, and traded for a pass or for a guest's token. None of
 * it writes anything. */
#include "api/buyer/credentials.h"
#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "api/core/lookup.h"
#include "api/core/posted_state.h"
#include "base/check.h"
#include "base/clock.h"
#include "base/json_writer.h"
#include "gate/guest.h"
#include "wire/body.h"

#include <openssl/rand.h>
#include <sys/param.h>

#define NO_CHALLENGE_DETAIL "The sale has no challenge."
#define NO_GUESTS_DETAIL "The sale takes no guests. Send a token, as Authorization: Bearer TOKEN."

/* The first counts from the opening, or from now if that is later. The others count from its end,
 * so that handing in a solution again prolongs nothing. */
enum {
    CHALLENGE_LIFE_MS = 30 * 60 * 1000,
    PASS_LIFE_MS = 30 * 60 * 1000,
    GUEST_LIFE_MS = 24 * 3600 * 1000,
    CHALLENGE_BYTES = 255,
};

struct proof {
    struct slice challenge, solution;
    enum turnstile_verdict turnstile;
    bool was_checked;  /* Then `turnstile` is the verdict. */
    bool awaits_check; /* Its challenge is good, and the rest is Turnstile's to say. */
    bool is_rehearsal;
    struct slice claimant; /* The buyer, or a stranger's address. */
};

static void write_challenge(struct buffer *out, const struct definition *definition,
                            const struct slip_terms *terms, int64_t now_ms)
{
    const struct challenge_terms *challenge = &definition->screening.challenge;
    if (challenge->type == CHALLENGE_WORK) {
        buffer_add(out, SLICE("{\"type\":\"work\",\"bits\":"));
        buffer_add_number(out, challenge->bits);
    } else {
        buffer_add(out, SLICE("{\"type\":\"turnstile\",\"site_key\":"));
        json_add_string(out, challenge->site_key);
    }
    char nonce[SLIP_NONCE_BYTES];
    CHECK(RAND_bytes((unsigned char *)nonce, sizeof nonce) == 1);
    buffer_add(out, SLICE(",\"challenge\":\""));
    slip_write(out, terms, MAX(now_ms, definition->opens_ms) + CHALLENGE_LIFE_MS, nonce);
    buffer_add(out, SLICE("\"}"));
}

static const struct sale *find_sale_with_challenge(struct api_call *call, struct turn *turn)
{
    const struct sale *sale = find_sale(call, turn);
    if (sale == NULL || sale_definition(sale)->screening.challenge.type != CHALLENGE_NONE)
        return sale;
    answer_problem(call, 404, "not_found", NO_CHALLENGE_DETAIL);
    return NULL;
}

static void decide_challenge(struct api_call *call, struct turn *turn)
{
    const struct sale *sale = find_sale_with_challenge(call, turn);
    if (sale == NULL)
        return;
    struct slip_terms terms = slip_terms_of_buyer(SLIP_CHALLENGE, sale, call->buyer, turn);
    write_challenge(&call->reply, sale_definition(sale), &terms, turn->context.now_ms);
}

/* Anyone may ask, as often as they like, so this must not take a place in the office's queue. */
static void challenge_stranger(const struct http_request *request, const struct sale_state *state)
{
    struct api *api = api_of(request);
    struct slice secret = screening_cache_secret(api->screening);
    if (!state->stock.definition->screening.guests) {
        http_refuse(request->exchange, 401, "unauthorized", NO_GUESTS_DETAIL);
    } else if (secret.size == 0) {
        http_refuse(request->exchange, 503, "unavailable", UNAVAILABLE_DETAIL);
    } else {
        const struct definition *definition = state->stock.definition;
        struct slip_terms terms =
            slip_terms_of_sale(SLIP_CHALLENGE, secret, request->parameters[0], state);
        api->scratch.size = 0;
        write_challenge(&api->scratch, definition, &terms, clock_now_ms());
        http_respond(request->exchange, &(struct http_response){200, SLICE(HTTP_JSON HTTP_NO_STORE),
                                                                buffer_slice(&api->scratch)});
    }
}

void new_challenge(const struct http_request *request)
{
    if (request->headers[HEADER_AUTHORIZATION].size == 0)
        answer_from_state(request, challenge_stranger, challenge_stranger);
    else if (need_buyer(request))
        api_call_read(api_call_new(request), decide_challenge, NULL);
}

/* When the challenge expires, if it has been solved. Otherwise answers, and returns 0. */
static int64_t judge_proof(struct api_call *call, const struct slip_terms *terms, int64_t now_ms)
{
    struct proof *proof = call->extra;
    int64_t expires_ms = slip_expires_ms(proof->challenge, terms);
    proof->awaits_check =
        expires_ms > now_ms && terms->challenge_type == CHALLENGE_TURNSTILE && !proof->was_checked;
    proof->is_rehearsal = terms->is_rehearsal;
    if (proof->awaits_check)
        return 0;
    if (expires_ms <= now_ms)
        answer_problem(call, 403, "challenge_failed",
                       "The challenge has expired, has been used or is another's. Get a new one.");
    else if (terms->challenge_type == CHALLENGE_WORK
                 ? work_is_done(proof->challenge, proof->solution, terms->bits)
                 : proof->turnstile == TURNSTILE_PASSED)
        return expires_ms;
    else if (proof->turnstile == TURNSTILE_UNAVAILABLE)
        answer_problem(call, 503, "unavailable",
                       "Turnstile could not be asked. Sending the same request again is safe.");
    else
        answer_problem(call, 403, "challenge_failed", "This does not solve the challenge.");
    return 0;
}

static void finish_with_pass(struct buffer *out, struct slip_terms terms, int64_t expires_ms)
{
    static const char no_nonce[SLIP_NONCE_BYTES] = {0};
    terms.kind = SLIP_PASS;
    buffer_add(out, SLICE("\"pass\":\""));
    slip_write(out, &terms, expires_ms, no_nonce);
    buffer_add(out, SLICE("\",\"expires_at\":"));
    json_add_time(out, MIN(expires_ms, TIME_MAX_MS));
    buffer_add_byte(out, '}');
}

static void decide_pass(struct api_call *call, struct turn *turn)
{
    const struct sale *sale = find_sale_with_challenge(call, turn);
    if (sale == NULL)
        return;
    struct slip_terms terms = slip_terms_of_buyer(SLIP_CHALLENGE, sale, call->buyer, turn);
    int64_t expires_ms = judge_proof(call, &terms, turn->context.now_ms);
    if (expires_ms == 0)
        return;
    buffer_add_byte(&call->reply, '{');
    finish_with_pass(&call->reply, terms, expires_ms + PASS_LIFE_MS);
}

static void answer_guest(struct api_call *call, const struct sale *sale, struct turn *turn,
                         int64_t expires_ms)
{
    const struct proof *proof = call->extra;
    struct buffer guest = {0};
    guest_write_id(&guest, sale->number, proof->challenge);
    struct slip_terms terms = slip_terms_of_buyer(SLIP_PASS, sale, buffer_slice(&guest), turn);
    terms.uses = 0; /* Signing up again gives the first pass again, spent or not. */

    struct buffer *reply = &call->reply;
    call->status = 201;
    buffer_add(reply, SLICE("{\"token\":\""));
    guest_write_token(reply, terms.secret, terms.buyer,
                      expires_ms + GUEST_LIFE_MS + sale_definition(sale)->hold_seconds * 1000);
    buffer_add(reply, SLICE("\",\"buyer\":"));
    json_add_string(reply, terms.buyer);
    buffer_add_byte(reply, ',');
    finish_with_pass(reply, terms, expires_ms + PASS_LIFE_MS);
    buffer_free(&guest);
}

static void decide_guest(struct api_call *call, struct turn *turn)
{
    const struct sale *sale = find_sale_for_stranger(call, turn);
    if (sale == NULL)
        return;
    if (!sale_definition(sale)->screening.guests) {
        answer_problem(call, 404, "not_found", "The sale takes no guests.");
        return;
    }
    struct slip_terms terms =
        slip_terms_of_sale(SLIP_CHALLENGE, challenge_secret(turn), sale->name, &sale->state);
    int64_t expires_ms = judge_proof(call, &terms, turn->context.now_ms);
    if (expires_ms > 0)
        answer_guest(call, sale, turn, expires_ms);
}

static void read_proof(struct api_call *call, struct slice text, struct field_errors *errors)
{
    static const char *const fields[] = {"challenge", "solution", NULL};
    struct proof *proof = call->extra;
    struct body body = body_open(text, fields, &call->texts, errors);
    body_require(&body, "challenge");
    body_require(&body, "solution");
    body_text(&body, "challenge", 1, CHALLENGE_BYTES, &proof->challenge);
    const json_t *solution = body_field(&body, "solution");
    if (json_is_integer(solution)) {
        struct buffer digits = {0};
        buffer_add_number(&digits, json_integer_value(solution));
        proof->solution = arena_copy(&call->texts, buffer_slice(&digits));
        buffer_free(&digits);
    } else {
        body_text(&body, "solution", 1, TURNSTILE_TOKEN_BYTES, &proof->solution);
    }
    body_close(&body);
}

static void send_verdict(struct api_call *call, enum turnstile_verdict verdict)
{
    struct proof *proof = call->extra;
    proof->turnstile = verdict;
    proof->was_checked = true;
    call->takes_over = NULL;
    api_call_read(call, call->decide, NULL);
}

static void on_verified(void *context, enum turnstile_verdict verdict)
{
    struct api_call *call = context;
    const struct proof *proof = call->extra;
    abuse_guard_end_check(call->api->settings->abuse_guard, proof->claimant);
    send_verdict(call, verdict);
}

/* The checks under way are few, so nobody gets two, and a script that is banned gets none. */
static bool check_if_awaited(struct api_call *call)
{
    const struct proof *proof = call->extra;
    if (!proof->awaits_check) {
        http_respond(call->exchange, &(struct http_response){200, SLICE(HTTP_JSON HTTP_NO_STORE),
                                                             buffer_slice(&call->reply)});
        return true;
    }
    if (call->is_delayed ||
        !abuse_guard_start_check(call->api->settings->abuse_guard, proof->claimant))
        send_verdict(call, TURNSTILE_UNAVAILABLE);
    else
        turnstile_verify(screening_cache_turnstile(call->api->screening),
                         &(struct turnstile_question){proof->solution, proof->challenge,
                                                      proof->is_rehearsal, on_verified, call});
    return false;
}

static void hand_in(const struct http_request *request, api_call_step *decide)
{
    struct api_call *call = api_call_new(request);
    struct proof *proof = api_call_attach(call, sizeof *proof);
    struct field_errors errors = {0};
    read_proof(call, request->body, &errors);
    struct address address = abuse_guard_address(call->api->settings->abuse_guard, request);
    proof->claimant =
        call->buyer.size > 0 ? call->buyer : arena_copy(&call->texts, address_subscriber(&address));
    call->takes_over = check_if_awaited;
    api_call_read(call, decide, &errors);
}

void redeem_challenge(const struct http_request *request)
{
    hand_in(request, decide_pass);
}

void sign_up_guest(const struct http_request *request)
{
    hand_in(request, decide_guest);
}
