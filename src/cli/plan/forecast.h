/* forecast.h - what a crowd asks of the network, the nodes and the shop. No I/O. */
#pragma once

#include "cli/plan/bench_result.h"
#include "cli/plan/worksheet.h"
#include "sale/definition.h"

struct scenario {
    const struct definition *sale;
    double crowd;
    double baked_bytes;
    bool links_picture;

    /* Each is 0 if the operator did not give it. */
    double stock;
    double page_bytes;
    double image_bytes;
    double arrival_seconds;
    double shop_per_second;
    struct bench_result bench;
};

/* Fills in the sheet. Returns whether the shop can take the winners before their holds expire. */
bool forecast_work_out(const struct scenario *scenario, struct worksheet *sheet);
