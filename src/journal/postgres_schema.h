/* postgres_schema.h - the tables and functions that hold a journal. They know no rule of a sale. */
#pragma once

#include "base/buffer.h"

enum { POSTGRES_FORMAT = 1 };

/* The columns of `read`. Its first row is the head, and the rest are entries. */
enum read_column {
    READ_NUMBER,
    READ_STREAM,
    READ_FRAME,
    READ_FORMAT,
    READ_ID,
    READ_CHECKSUM,
    READ_RESUMES,
    READ_HALT,
    READ_NOW_MS,
    READ_HAS_STANDBYS,
};

/* Adds `sql` with the schema's name, which needs no escaping, for each tilde. */
void postgres_add_sql(struct buffer *out, const char *schema, const char *sql);

/* Adds the statements that make everything but the head's row. */
void postgres_add_schema(struct buffer *out, const char *schema);
