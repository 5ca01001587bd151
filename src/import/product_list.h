/* product_list.h - sales as the rows of a spreadsheet. Each becomes JSON for the sale file's
 * reader, which has all the rules. Any thread. */
#pragma once

#include "import/sale_batch.h"

enum { PRODUCT_ROWS_MAX = 500000 };

void product_list_read(struct sale_batch *batch, struct slice bytes, struct field_errors *errors);
