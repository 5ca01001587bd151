#include "control/nodes.h"

bool node_equal(const struct node_run *a, const struct node_run *b)
{
    return a->started_ms == b->started_ms && strcmp(a->name, b->name) == 0;
}

struct node_run nodes_at(const struct control *control, uint32_t position)
{
    struct control_row row = control_row_at(control, TABLE_NODES, position);
    struct unpacker key = {.rest = row.key};
    struct unpacker value = {.rest = row.value};
    struct node_run node = {.started_ms = (int64_t)unpack_number(&key, INT64_MAX)};
    slice_copy(unpack_text(&key, NODE_NAME_BYTES), node.name);
    slice_copy(unpack_text(&value, NODE_VERSION_BYTES), node.version);
    return node;
}

static void set(struct control *control, const struct node_run *node, bool is_there,
                struct undo *undo)
{
    struct buffer key = {0};
    struct buffer value = {0};
    pack_number(&key, (uint64_t)node->started_ms);
    pack_text(&key, slice_of(node->name));
    if (is_there)
        pack_text(&value, slice_of(node->version));
    if ((control_get(control, TABLE_NODES, buffer_slice(&key)).size > 0) != is_there)
        control_put(control, TABLE_NODES, buffer_slice(&key), buffer_slice(&value), undo);
    buffer_free(&key);
    buffer_free(&value);
}

void nodes_add(struct control *control, const struct node_run *node, struct undo *undo)
{
    if (control_count(control, TABLE_NODES) < NODES_MAX)
        set(control, node, true, undo);
}

void nodes_remove(struct control *control, const struct node_run *node, struct undo *undo)
{
    set(control, node, false, undo);
}
