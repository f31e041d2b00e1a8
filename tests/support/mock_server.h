/* A loopback HTTP server that writes whatever bytes a test wants, for testing clients. */
#ifndef TESTS_SUPPORT_MOCK_SERVER_H
#define TESTS_SUPPORT_MOCK_SERVER_H

#include "oa/str.h"

typedef struct mock_request {
    const char *head;   /* the request line and the headers, as they came */
    const char *target; /* the path and the query */
    oa_str body;
    int connection; /* counts from 1 */
    int socket;
    oa_arena *arena; /* lives until the handler returns */
} mock_request;

/* Runs on the server's one thread. False closes the connection; with no reply and true, the client waits. */
typedef bool mock_handler(void *context, const mock_request *request);

typedef struct mock_server mock_server;

/* Serves one connection at a time. */
mock_server *mock_server_start(mock_handler *handler, void *context);
void mock_server_stop(mock_server *server);

/* As in "http://127.0.0.1:4321". */
const char *mock_server_url(const mock_server *server);

/* A request header's value, or NULL. */
const char *mock_header(const mock_request *request, const char *name);

/* Sends bytes as they are. */
void mock_send(const mock_request *request, oa_str bytes);

/* Sends a whole reply, and returns true. Each of `headers` ends in CRLF. */
bool mock_reply(const mock_request *request, int status, const char *headers, oa_str body);

#endif
