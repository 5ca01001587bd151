/* bans.h - buyers to whom every sale is sold out, for a time. */
#pragma once

#include "control/control.h"

bool bans_has(const struct control *control, struct slice buyer, int64_t now_ms);
