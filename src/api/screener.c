#include "api/screener.h"

#include "api/handlers.h"
#include "base/memory.h"
#include "control/secrets.h"

#include <stdlib.h>

struct screener {
    struct office *office;
    uv_loop_t *loop;
    struct turnstile *turnstile;
    bool has_secret;
    struct secret secret;

    /* The last look at the board, which takes a lock that all the loops share. */
    struct {
        char room[SALE_NAME_BYTES];
        struct slice sale;
        uint64_t time_ms;
        bool asks;
    } last;
};

struct slice screener_secret(struct screener *screener)
{
    if (!screener->has_secret) {
        struct board *board = office_board(screener->office);
        screener->has_secret =
            secrets_find(board_lock_control(board), SECRET_CHALLENGES, &screener->secret);
        board_unlock_control(board);
    }
    return screener->has_secret ? secret_slice(&screener->secret) : (struct slice){0};
}

static bool find_guest_secret(void *context, struct slice *secret)
{
    struct screener *screener = context;
    bool is_known = office_service(screener->office) != SERVICE_REPLAYING;
    *secret = screener_secret(screener);
    return is_known || secret->size > 0;
}

struct screener *screener_new(struct api *api, uv_loop_t *loop)
{
    struct screener *screener = memory_zeroed(sizeof *screener);
    screener->office = api->settings->office;
    screener->loop = loop;
    screener->turnstile = turnstile_new(loop);
    token_checker_accept_guests(api->tokens, find_guest_secret, screener);
    return screener;
}

void screener_close(struct screener *screener)
{
    turnstile_close(screener->turnstile);
}

void screener_free(struct screener *screener)
{
    turnstile_free(screener->turnstile);
    free(screener);
}

bool screener_may_ask(struct screener *screener, struct slice sale)
{
    uint64_t now_ms = uv_now(screener->loop);
    if (now_ms == screener->last.time_ms && slice_equal(sale, screener->last.sale))
        return screener->last.asks;

    const struct standing *standing = board_read(office_board(screener->office), sale);
    if (standing == NULL)
        return true;
    screener->last.sale = slice_copy(sale, screener->last.room);
    screener->last.time_ms = now_ms;
    screener->last.asks = standing->stock.definition->screens_buyers;
    board_release(standing);
    return screener->last.asks;
}

struct turnstile *screener_turnstile(const struct screener *screener)
{
    return screener->turnstile;
}
