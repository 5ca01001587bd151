#include "base/undo.h"

/* Follows its note, so that the log can be read from the end. */
struct trailer {
    undo_step *step;
    size_t note_bytes;
};

void *undo_note(struct undo *undo, undo_step *step, size_t note_bytes)
{
    size_t padded = (note_bytes + 7) / 8 * 8;
    char *note = buffer_room(&undo->notes, padded + sizeof(struct trailer));
    memcpy(note + padded, &(struct trailer){step, padded}, sizeof(struct trailer));
    undo->notes.size += padded + sizeof(struct trailer);
    return note;
}

static void unwind(struct undo *undo, bool kept)
{
    struct buffer *notes = &undo->notes;
    while (notes->size > 0) {
        struct trailer trailer;
        memcpy(&trailer, notes->data + notes->size - sizeof trailer, sizeof trailer);
        notes->size -= sizeof trailer + trailer.note_bytes;
        trailer.step(notes->data + notes->size, kept);
    }
}

void undo_take_back(struct undo *undo)
{
    unwind(undo, false);
}

void undo_keep(struct undo *undo)
{
    unwind(undo, true);
}

void undo_free(struct undo *undo)
{
    buffer_free(&undo->notes);
}
