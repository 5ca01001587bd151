/* checkout.h - whether the shop can take the winners before their holds expire. */
#pragma once

#include "cli/plan/forecast.h"

/* `pace` is how many winners a second onsale hands over. If not, the verdict says what to change.
 */
bool checkout_work_out(const struct scenario *scenario, double winners, double pace,
                       struct worksheet *sheet);
