#include "control/names.h"

#define SALES_COUNTER SLICE("sales")

uint32_t names_find(const struct control *control, struct slice name)
{
    return (uint32_t)control_get_number(control, TABLE_SALE_NAMES, name);
}

uint32_t names_number_at(const struct control *control, uint32_t position)
{
    struct unpacker in = {.rest = control_row_at(control, TABLE_SALE_NAMES, position).value};
    return (uint32_t)unpack_number(&in, UINT32_MAX);
}

uint32_t names_last_number(const struct control *control)
{
    return (uint32_t)control_get_number(control, TABLE_COUNTERS, SALES_COUNTER);
}

uint32_t names_assign(struct control *control, struct slice name, struct undo *undo)
{
    uint32_t number = names_last_number(control) + 1;
    if (serial_of_sale(number) > SERIALS_MAX)
        return 0;
    control_put_number(control, TABLE_COUNTERS, SALES_COUNTER, number, undo);
    control_put_number(control, TABLE_SALE_NAMES, name, number, undo);
    return number;
}

void names_release(struct control *control, struct slice name, struct undo *undo)
{
    control_put_number(control, TABLE_SALE_NAMES, name, 0, undo);
}

void names_become_shard(struct control *control, uint32_t shard, struct undo *undo)
{
    control_put_number(control, TABLE_COUNTERS, SALES_COUNTER, shard << SERIAL_BITS, undo);
}
