/* A client that sends exactly the bytes that it is given, to a port on loopback. */
#ifndef TESTS_WIRE_H
#define TESTS_WIRE_H

#include "tests/support/test.h"

typedef struct wire_reply {
    int status;
    const char *head;
    oa_str body;   /* with its chunks joined */
    size_t chunks; /* not counting the last, empty one */
    bool complete;
} wire_reply;

int wire_connect(int port);
void wire_send(int socket, const char *text);
void wire_send_bytes(int socket, oa_str bytes);

/* These fail the test if no head comes. */
wire_reply wire_read_head(int socket);
wire_reply wire_read(int socket);

/* Waits for the next byte. True if the connection ends instead. */
bool wire_ends(int socket);

/* Whether a byte or the end comes within that time. */
bool wire_stirs(int socket, int timeout_ms);

/* One request on a connection of its own. */
wire_reply wire_ask(int port, const char *request);

/* A well-formed request. `headers` is whole lines, and `body` may be NULL. */
const char *wire_request(const char *method_and_target, const char *headers, const char *body);

#endif
