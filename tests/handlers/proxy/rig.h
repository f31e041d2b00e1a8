/* Drives the real `conifer proxy` from a test. It dies with the test that started it. */
#ifndef TESTS_HANDLERS_PROXY_RIG_H
#define TESTS_HANDLERS_PROXY_RIG_H

#include "engine/base/process.h"
#include "engine/proxy/link.h"
#include "tests/support/host.h"
#include "tests/support/scripted_model.h"

#define conifer(...) test_run(CONIFER_PROGRAM, __VA_ARGS__)

/* $1 and $2 for a million tokens, and what one of the scripted model's replies then costs. */
#define PRICES "\"prices\": {\"input\": 1000000000, \"output\": 2000000000}"
#define REPLY_COST (INT64_C(1000) * SCRIPTED_PROMPT_TOKENS + INT64_C(2000) * SCRIPTED_COMPLETION_TOKENS)

#define CHAT "/v1/chat/completions"
#define HELLO "{\"model\": \"m\", \"stream\": true, \"messages\": [{\"role\": \"user\", \"content\": \"Hello\"}]}"

/* A server-sent event that holds this JSON. */
#define SSE(...) "data: " #__VA_ARGS__ "\n\n"

typedef struct test_proxy {
    process *child;
    proxy_link link;
} test_proxy;

/* For no flags, pass NULL. */
#define test_proxy_start(...) test_proxy_start_argv((const char *const[]){__VA_ARGS__, NULL})
test_proxy test_proxy_start_argv(const char *const *flags);

/* It must exit with 0. */
void test_proxy_stop(test_proxy proxy);
void test_proxy_kill(test_proxy proxy);

/* A token for `upstream` at PRICES. `terms` is further members, each after a comma. */
proxy_minted_token test_mint(test_proxy proxy, const char *upstream, const char *terms);
proxy_account test_account(test_proxy proxy, proxy_minted_token token);
proxy_account test_revoke(test_proxy proxy, proxy_minted_token token);

/* A POST with the token as its bearer, or a GET if there is no body. */
oa_http_reply test_call(test_proxy proxy, proxy_minted_token token, const char *path, const char *body);

/* The same on a thread of its own. */
typedef struct background_call background_call;
background_call *test_call_begin(test_proxy proxy, proxy_minted_token token, const char *body);
void test_call_await_bytes(background_call *call);
void test_call_hang_up(background_call *call);

/* The status, or 0 if the reply was not whole. */
int test_call_finish(background_call *call);

/* Expects the exit status 0, and gives standard output. */
const char *test_succeeds(test_output output);

/* The lines of `conifer recorder export`, as an array. */
const oa_json *test_export(const char *rack);

/* The rows of a query of the transcript surface. */
const oa_json *test_transcript(const test_host *host, const char *query);

#endif
