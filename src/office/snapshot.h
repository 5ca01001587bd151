/* snapshot.h - lets a start pass over control entries whose rows have since been replaced.
 *
 * A snapshot is every row written again into the control stream (`struct rewrite`), and then a
 * marker, in a stream of its own, that says where that began. A start finds the last marker and
 * reads the control stream from there. One that is cut short has no marker, and so no effect. */
#pragma once

#include "control/control.h"
#include "journal/journal.h"

struct catalog;

/* The position in the control stream after which a snapshot begins. */
struct snapshot_start {
    uint64_t entry;
    uint64_t control_entries; /* Up to it. */
};

/* All that a turn which is taken back must restore. */
struct snapshot_writer {
    size_t history_bytes; /* What a start would read of the control stream. */
    bool is_writing;
    int64_t stepped_ms;
    struct snapshot_start start;
    struct rewrite rewrite;
};

/* Zeroed, it has found none. */
struct snapshot_search {
    struct journal_head marker;
    struct snapshot_start start;
    uint64_t stride;
    bool is_done;
};

/* Takes a step, if a snapshot is under way or would save a start at least twice its own size. True
 * if that ended it: the turn must then record a bookmark too. Call it before any command. */
bool snapshot_step(struct catalog *catalog, uint64_t head, int64_t now_ms, struct undo *undo);

/* When the next step of one that is under way is due, or TIME_NEVER. */
int64_t snapshot_next_ms(const struct snapshot_writer *writer);

/* For a marker that another node has written. */
void snapshot_note_marker(struct catalog *catalog);

/* Finds the last marker, in a number of reads that grows with the logarithm of the journal's
 * length. After a failure it goes on from where it was. */
enum journal_read_result snapshot_find(struct snapshot_search *search, struct journal *journal,
                                       struct error *err);

/* END if the marker that was found is still there, and so what has been read is of its history. */
enum journal_read_result snapshot_confirm(const struct snapshot_search *search,
                                          struct journal *journal, struct error *err);
