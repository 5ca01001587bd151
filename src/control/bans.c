#include "control/bans.h"

/* A ban's value starts with the time at which it ends. */
bool bans_has(const struct control *control, struct slice buyer, int64_t now_ms)
{
    return control_count(control, TABLE_BANS) > 0 &&
           now_ms < (int64_t)control_get_number(control, TABLE_BANS, buyer);
}
