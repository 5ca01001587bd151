/* sale_view.h - prints sales, as the admin API gives them, on stdout. */
#pragma once

#include <jansson.h>

void sale_view_list(const json_t *sales);
void sale_view_one(const json_t *sale);

/* One line: what was done to the sale, and how it stands now. */
void sale_view_change(const json_t *sale, const char *done);
