/* rival.h - the rig with a shared store, and a second node on it. */
#pragma once

#include "rig/rig.h"

extern struct node rival;
int rival_set_up(void **state);
int rival_tear_down(void **state);
#define RIVAL_TEST(name) cmocka_unit_test_setup_teardown(name, rival_set_up, rival_tear_down)

void both_wait_ms(int64_t duration_ms);

/* As act_out and DO, at the rival. */
struct act at_rival(struct act act);
#define RIVAL(...) at_rival((struct act){.operation = __VA_ARGS__})
