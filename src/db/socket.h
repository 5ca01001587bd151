/* socket.h - the wait that the links to PostgreSQL and Redis share. Any thread. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Waits for poll's `events`. False at `deadline_us` on the steady clock, or soon after `stopping`,
 * which may be NULL, is set. It always looks once. */
bool socket_await(int socket, short events, int64_t deadline_us, const atomic_bool *stopping);
