/*
 * An OpenAI-compatible server that says what a test tells it to. Link `scripted_model`.
 *
 *     scripted_model *server = scripted_model_start();
 *     scripted_model_call(server, "read_file", JSON({"path": "a.txt"}));
 *     scripted_model_say(server, "It says hello.");
 *     ... use scripted_model_url(server) as the upstream ...
 *     assert_contains(scripted_model_last_message(server, 1), "hello");
 *     scripted_model_stop(server);
 *
 * It listens on a free loopback port, and serves connections side by side. Each chat request takes the first queued
 * reply that fits it; with none it gets a 500 that says so. Requests are numbered from 0. Everything passed in is
 * copied, and everything returned lives until the server stops. Functions that wait fail the test after a minute.
 * Requests to /v1/responses and /v1/messages share the queue; script their replies as `chunks`.
 */
#ifndef TESTS_SUPPORT_SCRIPTED_MODEL_H
#define TESTS_SUPPORT_SCRIPTED_MODEL_H

#include "oa/json.h"

/* The one model that it lists, unless told otherwise. */
#define SCRIPTED_MODEL_ID "scripted"

/* The usage that it reports with each reply. */
#define SCRIPTED_PROMPT_TOKENS 11
#define SCRIPTED_COMPLETION_TOKENS 7

#define SCRIPTED_MAX_CALLS 8
#define SCRIPTED_MAX_CHUNKS 32

typedef struct scripted_model scripted_model;

typedef struct scripted_call {
    const char *name;
    const char *arguments; /* sent as they are, in two fragments */
} scripted_call;

typedef struct scripted_reply {
    const char *text; /* streamed a word at a time */
    scripted_call calls[SCRIPTED_MAX_CALLS];
    const char *finish_reason; /* default: "tool_calls" or "stop" */

    int status;        /* default 200 */
    const char *error; /* an error object with this message: the body if `status` is set, else the stream's end */

    const char *chunks[SCRIPTED_MAX_CHUNKS]; /* the raw body instead, with one write for each */
    const char *content_type;                /* default: text/event-stream for a 200, else application/json */

    bool held;        /* stops after the text or the chunks, until scripted_model_release() or a hang-up */
    const char *when; /* fits only a request whose body holds this text */
    bool repeats;     /* stays in the queue */
} scripted_reply;

scripted_model *scripted_model_start(void);
void scripted_model_stop(scripted_model *server);

/* "http://127.0.0.1:PORT/v1" */
const char *scripted_model_url(const scripted_model *server);

void scripted_model_queue(scripted_model *server, const scripted_reply *reply);

/* scripted_model_reply(server, .text = "Half an ans", .held = true) */
#define scripted_model_reply(server, ...) scripted_model_queue((server), &(scripted_reply){__VA_ARGS__})

void scripted_model_say(scripted_model *server, const char *text);
void scripted_model_call(scripted_model *server, const char *tool, const char *arguments);
void scripted_model_fail(scripted_model *server, int status, const char *message);

/* Lets one held reply finish: the oldest, or else the next to be held. */
void scripted_model_release(scripted_model *server);

/* Sets the answer to GET /v1/models. */
void scripted_model_list(scripted_model *server, int status, const char *body);

/* How many chat requests have come so far. */
size_t scripted_model_request_count(scripted_model *server);

/* These wait for the request to come. */
const oa_json *scripted_model_request(scripted_model *server, size_t number);
const char *scripted_model_request_text(scripted_model *server, size_t number);
const char *scripted_model_request_head(scripted_model *server, size_t number); /* the request line and headers */
const char *scripted_model_last_message(scripted_model *server, size_t number); /* its content */

/* Waits for the request's reply to end, and says whether the client hung up while it was held. */
bool scripted_model_hung_up(scripted_model *server, size_t number);

#endif
