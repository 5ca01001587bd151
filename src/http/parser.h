/* parser.h - reads one request with llhttp. It keeps offsets, not pointers, so the bytes may move
 * between calls, and so may the parser. */
#pragma once

#include "http/request.h"

#include <llhttp.h>

enum { HTTP_HEAD_BYTES = 32768 };

/* The headers that only the parser reads, numbered after those that handlers do. */
enum { HEADER_HOST = HEADER_COUNT, HEADER_EXPECT, HEADER_TRANSFER_ENCODING, HEADER_UNKNOWN };

enum http_progress { PROGRESS_IN_HEAD, PROGRESS_IN_BODY, PROGRESS_WHOLE };

struct http_span {
    uint32_t start;
    uint32_t size;
};

/* Why a request cannot be read. The connection cannot be used again. */
struct http_fault {
    int status;
    const char *code;
    const char *detail;
};

struct http_parser {
    enum http_progress progress;
    size_t used_bytes;

    /* Known once the head has been read. */
    uint64_t body_bytes; /* As declared, or as many as have come in chunks. */
    bool chunked;
    bool expects_continue;
    bool keep_alive;
    bool is_http_1_0;

    llhttp_t llhttp;
    char *bytes;
    size_t size;
    size_t head_bytes;
    size_t last_chunk_start; /* If no more data comes. The trailers follow its line. */
    const struct http_fault *fault;
    struct http_span target, name, body, values[HEADER_UNKNOWN + 1];
    unsigned header; /* The one whose value is being read. */
    unsigned seen;   /* A bit for each header. */
};

void http_parser_start(struct http_parser *parser);

/* `bytes` is all that has come, from the request's first byte on. Reads what is new, up to the end
 * of the request, and joins chunks in place. NULL unless the request is bad. */
const struct http_fault *http_parser_read(struct http_parser *parser, char *bytes, size_t size);

/* These borrow from the bytes last read. */
struct slice http_parser_header(const struct http_parser *parser, unsigned header);
void http_parser_describe(const struct http_parser *parser, struct http_request *request);

/* By the bytes, since llhttp takes any word that starts with HEAD for it before it fails. */
static inline bool http_parser_is_head(const struct http_parser *parser)
{
    return slice_starts_with((struct slice){parser->bytes, parser->size}, SLICE("HEAD "));
}
