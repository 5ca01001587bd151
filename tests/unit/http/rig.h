/* rig.h - a real server on loopback, each loop in a thread, and a plain client for it.
 *
 * GET /hello, POST /echo (64 bytes), POST /upload (1 MB, for "Bearer good"), GET /status/{n},
 * GET /big, GET /words/{a}/and/{b}, GET /loop and GET /peer answer at once. GET /later/{text}
 * answers on a later turn, and GET /held when rig_release is called. The routes under /stream
 * are in rig_streams.c. */
#pragma once

#include "http/server.h"
#include "unit.h"

#define RIG_ORIGIN "https://shop.example"
#define GET(path) "GET " path " HTTP/1.1\r\nHost: x\r\n\r\n"
#define POST(path) "POST " path " HTTP/1.1\r\nHost: x\r\n"

enum { RIG_BIG_BYTES = 16 << 20, RIG_UPLOAD_BYTES = 1 << 20 };

/* Limits left at zero are generous. */
void rig_start(size_t loop_count, struct http_limits limits);
const char *rig_address(void);
void rig_await_held(void);
void rig_release(void);
void rig_drain(void);

void stream_words(const struct http_request *request);
void stream_big(const struct http_request *request);
void stream_idle(const struct http_request *request);
void stream_flood(const struct http_request *request);
void stream_shout(const struct http_request *request);

/* Waits until one more stream has been cut. */
void rig_await_cut(void);

/* Drains, waits for the loops to end, and closes the listener. A cmocka teardown. */
int rig_stop(void **state);

/* Borrowed until the next is read. */
struct reply {
    int status;
    const char *head;
    struct slice body;
};

int client_socket(void);
bool client_connect(int client);
int client_open(void);
void client_send(int client, const char *text);
struct reply client_read_head(int client);
struct reply client_read(int client);
struct reply client_ask(int client, const char *text);

/* Asserts that the server closes with nothing more to say, and closes this end. */
void client_expect_end(int client);

#define assert_has(reply, line) assert_non_null(strstr((reply).head, "\r\n" line "\r\n"))
#define assert_lacks(reply, text) assert_null(strstr((reply).head, text))

void assert_reply(struct reply reply, int status, const char *body);
