#include "rig.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <unistd.h>

int client_socket(void)
{
    int client = socket(AF_INET, SOCK_STREAM, 0);
    int on = 1;
    struct timeval patience = {.tv_sec = 20};
    assert_true(client >= 0);
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    return client;
}

bool client_connect(int client)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons((uint16_t)strtol(strchr(rig_address(), ':') + 1, NULL, 10)),
        .sin_addr = {htonl(INADDR_LOOPBACK)},
    };
    return connect(client, (struct sockaddr *)&address, sizeof address) == 0;
}

int client_open(void)
{
    int client = client_socket();
    assert_true(client_connect(client));
    return client;
}

void client_send(int client, const char *text)
{
    assert_int_equal(send(client, text, strlen(text), MSG_NOSIGNAL), strlen(text));
}

struct reply client_read_head(int client)
{
    static char head[1024];
    size_t size = 0;
    while (size < 4 || memcmp(head + size - 4, "\r\n\r\n", 4) != 0) {
        assert_true(size < sizeof head - 1);
        assert_int_equal(recv(client, head + size++, 1, 0), 1);
    }
    head[size] = '\0';
    assert_memory_equal(head, "HTTP/1.1 ", 9);
    return (struct reply){.status = (int)strtol(head + 9, NULL, 10), .head = head};
}

struct reply client_read(int client)
{
    static struct buffer body;
    struct reply reply = client_read_head(client);
    const char *length = strstr(reply.head, "Content-Length: ");
    assert_non_null(length);
    size_t size = strtoul(strchr(length, ' '), NULL, 10);
    body.size = 0;
    char *room = buffer_room(&body, size);
    while (body.size < size) {
        ssize_t got = recv(client, room + body.size, size - body.size, 0);
        assert_true(got > 0);
        body.size += (size_t)got;
    }
    reply.body = (struct slice){buffer_text(&body), size};
    return reply;
}

struct reply client_ask(int client, const char *text)
{
    client_send(client, text);
    return client_read(client);
}

void client_expect_end(int client)
{
    char byte = 0;
    assert_int_equal(recv(client, &byte, 1, 0), 0);
    close(client);
}

void assert_reply(struct reply reply, int status, const char *body)
{
    assert_int_equal(reply.status, status);
    assert_slice_is(reply.body, body);
}
