#include "rig/old_sales.h"

#include <stdio.h>

enum { NAMES_MAX = 20 * 1000 };

const char *name(int number)
{
    static char names[NAMES_MAX][12];
    (void)snprintf(names[number], sizeof *names, "s%d", number);
    return names[number];
}

size_t restart(void)
{
    bool is_shared = journal_is_shared(node.journal);
    node_stop(&node);
    size_t before = memory_store_rows_moved;
    node_start(&node, is_shared);
    return memory_store_rows_moved - before;
}

bool is_posted(struct node *which, const char *sale)
{
    const struct sale_state *state = board_read(which->board, slice_of(sale));
    board_release(state);
    return state != NULL;
}

size_t sales_in_memory(struct node *which)
{
    return sequencer_status(which->sequencer).figures.sales_in_memory;
}

void sell_out(const char *sale, int stock, struct definition terms)
{
    DO(DEFINE, .sale = sale, .items = {{SLICE("ga"), stock, 0, 0}}, .terms = terms);
    for (int i = 0; i < stock; i++) {
        if (terms.queue.method != QUEUE_NONE)
            DO(JOIN, .sale = sale, .buyer = name(i));
        wait_ms(terms.queue.method != QUEUE_NONE ? 10 : 0);
        EXPECT(DONE, PURCHASE, .sale = sale, .buyer = name(i));
    }
}

struct slice picture(size_t bytes)
{
    static const char document[SALE_DOCUMENT_BYTES] = "the title";
    return (struct slice){document, bytes};
}

void earn_bookmark(void)
{
    for (int stock = 1; stock <= 3; stock++)
        DO(DEFINE, .sale = "filler", ITEM("ga", stock),
           .terms.document = picture(SALE_DOCUMENT_BYTES));
    DO(CLOSE, .sale = "filler");
    wait_ms(1);
    DO(DELETE, .sale = "filler");
    wait_ms(1000);
}

bool store_mentions(const char *text)
{
    for (size_t i = 0; i < batch_count(&store.rows); i++) {
        struct slice frame = batch_frame(&store.rows, batch_row(&store.rows, i));
        if (memmem(frame.data, frame.size, text, strlen(text)) != NULL)
            return true;
    }
    return false;
}

size_t count_entries(uint32_t stream)
{
    size_t count = 0;
    for (size_t i = 0; i < batch_count(&store.rows); i++)
        count += batch_row(&store.rows, i).stream == stream;
    return count;
}

size_t last_row_of(uint32_t stream)
{
    size_t index = batch_count(&store.rows) - 1;
    while (batch_row(&store.rows, index).stream != stream)
        index--;
    return index;
}

void misfile(size_t index)
{
    ((struct row *)(void *)store.rows.rows.data)[index].stream = UINT32_MAX;
}
