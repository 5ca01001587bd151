#include "wire/tree.h"

#include "base/memory.h"

#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>

struct tree_cell {
    struct tree_cell *older;
    struct node node;
    char text[];
};

bool tree_refuse(struct tree *tree, int line, const char *detail)
{
    tree->errors->malformed = true;
    return field_errors_add(tree->errors, line, "", "%s", detail);
}

static bool add_utf16(struct buffer *out, struct slice bytes)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (converter == (iconv_t)-1)
        return false;
    char *from = (char *)bytes.data;
    size_t room = bytes.size * 2;
    char *to = buffer_room(out, room);
    bool converted = iconv(converter, &from, &bytes.size, &to, &room) != (size_t)-1;
    out->size = (size_t)(to - out->data);
    iconv_close(converter);
    return converted;
}

bool tree_parse(struct tree *tree, struct slice bytes, bool (*parse)(struct tree *, struct slice))
{
    if (!slice_starts_with(bytes, SLICE("\xff\xfe")) &&
        !slice_starts_with(bytes, SLICE("\xfe\xff")))
        return parse(tree, bytes.size > 0 ? slice_without_mark(bytes) : SLICE(""));

    struct buffer text = {0};
    bool parsed = add_utf16(&text, bytes)
                      ? parse(tree, buffer_slice(&text))
                      : tree_refuse(tree, 0, "the text is not valid UTF-16; save it as UTF-8");
    buffer_free(&text);
    return parsed;
}

static struct slice trimmed(struct slice text)
{
    while (text.size > 0 && isspace((unsigned char)text.data[0]))
        text = slice_after(text, 1);
    while (text.size > 0 && isspace((unsigned char)text.data[text.size - 1]))
        text.size--;
    return text;
}

struct node *tree_add(struct tree *tree, enum node_kind kind, struct slice text, int line,
                      int depth)
{
    if (depth > TREE_DEPTH_MAX || tree->node_count == TREE_NODES_MAX) {
        tree->errors->malformed = true;
        field_errors_add(tree->errors, line, "",
                         "there can be at most %d keys and values, nested at most %d deep",
                         TREE_NODES_MAX, TREE_DEPTH_MAX);
        return NULL;
    }
    text = trimmed(text);
    struct tree_cell *cell = memory_new(sizeof *cell + text.size);
    cell->older = tree->cells;
    cell->node = (struct node){
        .kind = kind == NODE_TEXT && text.size == 0 ? NODE_NOTHING : kind,
        .line = line,
        .text = slice_copy(text, cell->text),
    };
    tree->cells = cell;
    tree->node_count++;
    return &cell->node;
}

void tree_free(struct tree *tree)
{
    while (tree->cells != NULL) {
        struct tree_cell *cell = tree->cells;
        tree->cells = cell->older;
        free(cell);
    }
    *tree = (struct tree){0};
}
