/* tree.h - a JSON or YAML document as one kind of tree, with the line of each value. A scalar stays
 * the text that was written, since only its field knows whether `no` or `010` is a word. */
#pragma once

#include "wire/field_errors.h"

enum { TREE_DEPTH_MAX = 16, TREE_NODES_MAX = 20000, TREE_ANCHORS_MAX = 256 };

enum node_kind { NODE_NOTHING, NODE_TEXT, NODE_LIST, NODE_MAP };

struct node {
    enum node_kind kind;
    int line;
    struct slice text;        /* UTF-8 with no white space around it; never empty in a NODE_TEXT. */
    const struct node *first; /* Its first child. A map's are a key, its value, a key, and so on. */
    const struct node *next;  /* The next child of its parent. */
};

/* Zero it before reading, and free it whether or not the reading worked. It borrows nothing. */
struct tree {
    const struct node *root;
    struct field_errors *errors;
    struct tree_cell *cells;
    size_t node_count;
};

/* Both take UTF-8, or UTF-16 with a byte order mark. An alias shares its anchor's children, so walk
 * a tree only as deep and as far as some table says. */
bool tree_read_json(struct tree *tree, struct slice bytes, struct field_errors *errors);
bool tree_read_yaml(struct tree *tree, struct slice bytes, struct field_errors *errors);
void tree_free(struct tree *tree);

/* For the two readers. */

/* Adds a mistake that ends the reading. Always false. */
bool tree_refuse(struct tree *tree, int line, const char *detail);

/* Calls `parse` with the bytes as UTF-8 and no byte order mark. */
bool tree_parse(struct tree *tree, struct slice bytes, bool (*parse)(struct tree *, struct slice));

/* Copies `text`; a blank one makes a NODE_NOTHING. NULL, with a mistake, past a ceiling. */
struct node *tree_add(struct tree *tree, enum node_kind kind, struct slice text, int line,
                      int depth);
