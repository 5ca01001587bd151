/* undo.h - how to take back changes that are made in memory before they are durable. A zeroed log
 * is ready. Taking them back costs as much as making them did, whatever else is in memory. */
#pragma once

#include "base/buffer.h"

struct undo {
    struct buffer notes;
};

/* Puts back what the note remembers or, if the change is `kept`, frees what only the note holds. */
typedef void undo_step(void *note, bool kept);

/* Returns room for a note, to be filled in before the next call. */
void *undo_note(struct undo *undo, undo_step *step, size_t note_bytes);

/* Each of these empties the log. */
void undo_take_back(struct undo *undo);
void undo_keep(struct undo *undo);

void undo_free(struct undo *undo);
