#include "api/buyer/credentials.h"

#include "api/core/answers.h"
#include "api/core/handlers.h"
#include "base/check.h"
#include "base/json_writer.h"
#include "control/lists.h"
#include "control/secrets.h"
#include "gate/eligibility.h"

enum { DAY_MS = 24 * 3600 * 1000, CLAIMS_BYTES_PER_WORK = 64, BUYERS_BYTES_PER_WORK = 2048 };

struct credentials {
    struct slice claims; /* As JSON. */
    struct slice pass;
    bool has_code;
    struct sha256 code;
};

static struct sha256 read_code(struct slice header)
{
    struct buffer code = {0};
    http_percent_decode(&code, header);
    struct sha256 digest = access_code_digest(buffer_slice(&code));
    buffer_free(&code);
    return digest;
}

void credentials_attach(struct api_call *call, const struct http_request *request)
{
    struct credentials *credentials = api_call_attach(call, sizeof *credentials);
    credentials->claims = arena_copy(&call->texts, token_payload(call->api->tokens));
    if (request->headers[HEADER_SALE_PASS].size == SLIP_TEXT_BYTES)
        credentials->pass = arena_copy(&call->texts, request->headers[HEADER_SALE_PASS]);
    credentials->has_code = request->headers[HEADER_ACCESS_CODE].size > 0;
    if (credentials->has_code)
        credentials->code = read_code(request->headers[HEADER_ACCESS_CODE]);
}

void credentials_attach_if_asked(struct api_call *call, const struct http_request *request)
{
    if (screening_cache_may_ask(call->api->screening, call->subject))
        credentials_attach(call, request);
}

struct slice challenge_secret(struct turn *turn)
{
    struct slice secret = control_get(turn_control(turn), TABLE_SECRETS, SECRET_CHALLENGES);
    CHECK(secret.size > 0);
    return secret;
}

struct slip_terms slip_terms_of_sale(enum slip_kind kind, struct slice secret, struct slice name,
                                     const struct sale_state *state)
{
    const struct definition *definition = state->stock.definition;
    return (struct slip_terms){
        .kind = kind,
        .secret = secret,
        .sale_number = state->sale_number,
        .sale_name = name,
        .challenge_type = definition->screening.challenge.type,
        .bits = (uint32_t)definition->screening.challenge.bits,
        .is_rehearsal = definition->rehearsal,
    };
}

/* This only ever rises, and does so in the very fact that a pass pays for. So a pass that is bound
 * to it works once, on whichever node, with no record of its own. */
static uint32_t count_uses(const struct sale *sale, struct slice buyer)
{
    uint32_t place = room_latest(sale->room, buyer);
    uint32_t uses = place == NO_PLACE ? 0 : room_place(sale->room, place)->earlier_places + 1U;
    for (uint32_t n = book_latest(&sale->book, buyer); n != NO_ORDER;
         n = book_at(&sale->book, n)->earlier)
        uses++;
    return uses;
}

struct slip_terms slip_terms_of_buyer(enum slip_kind kind, const struct sale *sale,
                                      struct slice buyer, struct turn *turn)
{
    struct slip_terms terms =
        slip_terms_of_sale(kind, challenge_secret(turn), sale->name, &sale->state);
    terms.buyer = buyer;
    terms.uses = count_uses(sale, buyer);
    return terms;
}

bool lists_let_in(const struct eligibility *eligibility, const struct control *control,
                  struct slice buyer)
{
    if (eligibility->deny_list.size > 0 && lists_denies(control, eligibility->deny_list, buyer))
        return false;
    return eligibility->allow_list.size == 0 || lists_has(control, eligibility->allow_list, buyer);
}

static bool is_verified(const struct eligibility *eligibility, const json_t *claims, int64_t now_ms)
{
    for (size_t i = 0; i < eligibility->claim_count; i++)
        if (!claim_is_met(claims, eligibility->claims[i].name, eligibility->claims[i].value))
            return false;
    int64_t created_ms;
    return eligibility->min_account_days == 0 ||
           (claim_read_time(claims, eligibility->account_created_claim, &created_ms) &&
            now_ms - created_ms >= eligibility->min_account_days * DAY_MS);
}

static bool has_its_code(const struct invitation *invitation, const struct credentials *credentials)
{
    if (!credentials->has_code || invitation->code.size == 0)
        return false;
    struct sha256 code = access_code_digest(invitation->code);
    return slice_equal_secret(sha256_slice(&code), sha256_slice(&credentials->code));
}

/* Borrowed until the next call. */
static const json_t *read_claims(const struct api_call *call, struct turn *turn)
{
    const struct credentials *credentials = call->extra;
    turn_add_work(turn, credentials->claims.size / CLAIMS_BYTES_PER_WORK);
    struct shape_cache *shapes = &call->api->office_shapes[call->command.shard];
    return shape_cache_parse(shapes, credentials->claims, NULL);
}

static bool may_grab(const struct packet_terms *packet, const struct api_call *call,
                     struct turn *turn)
{
    turn_add_work(turn, packet->buyers.size / BUYERS_BYTES_PER_WORK);
    if (!packet_is_private(packet) || packet_lists(packet, call->buyer))
        return true;
    return claim_is_met(read_claims(call, turn), packet->claim.name, packet->claim.value);
}

static struct clearance judge_claims(const struct api_call *call,
                                     const struct credentials *credentials, const struct sale *sale,
                                     struct turn *turn)
{
    const struct definition *definition = sale_definition(sale);
    const struct eligibility *eligibility = &definition->screening.eligibility;
    size_t presales = sale->state.opened ? 0 : definition->presale_count;
    struct clearance clearance = {.bar = BAR_NONE};
    if (presales == 0 && eligibility->claim_count == 0 && eligibility->min_account_days == 0)
        return clearance;

    const json_t *claims = read_claims(call, turn);
    if (!is_verified(eligibility, claims, turn->context.now_ms))
        clearance.bar = BAR_UNVERIFIED;
    for (size_t i = 0; i < presales; i++) {
        const struct invitation *invitation = &definition->presales[i].invitation;
        if (has_its_code(invitation, credentials))
            clearance.presales_by_code |= 1U << i;
        if (claim_is_met(claims, invitation->claim.name, invitation->claim.value))
            clearance.presales |= 1U << i;
    }
    clearance.presales |= clearance.presales_by_code;
    return clearance;
}

struct clearance credentials_judge(const struct api_call *call, const struct sale *sale,
                                   struct turn *turn, bool spends_pass)
{
    const struct definition *definition = sale_definition(sale);
    const struct credentials *credentials = call->extra;
    if (!definition->screens_buyers)
        return (struct clearance){.bar = BAR_NONE};
    if (credentials == NULL)
        return (struct clearance){.bar = BAR_UNCHECKED};
    /* Lists go first, so that nobody is sent to verify an account in vain. */
    bool is_let_in =
        lists_let_in(&definition->screening.eligibility, turn_lock_above(turn), call->buyer);
    turn_unlock_above(turn);
    if (!is_let_in || !may_grab(&definition->packet, call, turn))
        return (struct clearance){.bar = BAR_NOT_ELIGIBLE};

    /* A banned buyer has no rate limit to speak of, and so could guess at a code. */
    struct credentials shown = *credentials;
    shown.has_code = shown.has_code && !turn_has_ban(turn, call->buyer);
    struct clearance clearance = judge_claims(call, &shown, sale, turn);
    if (clearance.bar == BAR_NONE && spends_pass &&
        definition->screening.challenge.type != CHALLENGE_NONE) {
        struct slip_terms terms = slip_terms_of_buyer(SLIP_PASS, sale, call->buyer, turn);
        if (slip_expires_ms(credentials->pass, &terms) <= turn->context.now_ms)
            clearance.bar = BAR_NO_PASS;
    }
    return clearance;
}

void answer_barred(struct api_call *call, const struct sale *sale, enum bar bar)
{
    static const struct refusal refusals[] = {
        [BAR_UNCHECKED] = {503, "unavailable", "The sale has just changed. Send it again."},
        [BAR_NOT_ELIGIBLE] = {403, "not_eligible", "This sale is not open to this buyer."},
        [BAR_UNVERIFIED] = {403, "verification_required",
                            "The account does not meet this sale's requirements."},
        [BAR_NO_PASS] = {403, "challenge_required",
                         "Solve a new challenge, and send its pass as Sale-Pass."},
    };
    answer_start(call, &refusals[bar]);
    struct slice verify_url = sale_definition(sale)->screening.verify_url;
    if (bar == BAR_UNVERIFIED && verify_url.size > 0) {
        buffer_add(&call->reply, SLICE(",\"verify_url\":"));
        json_add_string(&call->reply, verify_url);
    }
    answer_end(call);
}
