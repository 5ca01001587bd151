/* journal_script.h - a journal as one flat run of records, which is easy to mutate.
 *
 * A record of type 0 starts an entry, and holds its stream and its time as two numbers. The records
 * after it are that entry's body. */
#pragma once

#include "journal/journal.h"

/* Appends the script's entries, which gives each a valid frame. */
void script_append(struct journal *journal, struct slice script);
