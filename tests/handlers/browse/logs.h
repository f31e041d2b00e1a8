/* Claude Code logs in the scratch folder, and a Host whose archive holds them. */
#ifndef TESTS_HANDLERS_BROWSE_LOGS_H
#define TESTS_HANDLERS_BROWSE_LOGS_H

#include "tests/support/host.h"

#define CLAUDE "claude-code-session:"
#define LOG_MODEL "claude-sonnet-4-5-20250929"

extern test_host *host;

typedef struct log_head {
    const char *id;
    int day;           /* of March 2026; each line is a second after the last */
    const char *cwd;   /* default /src/app */
    const char *agent; /* makes it a subagent of `id` */
    const char *model; /* default LOG_MODEL */
} log_head;

/* Chooses the log that later lines are added to, which may exist. */
#define log_open(...) log_open_with((log_head){__VA_ARGS__})
void log_open_with(log_head head);

void log_user(const char *text);

/* Each reply reports 100 tokens in, 10 out, 1000 read from the cache and 20 written to it. */
void log_assistant(const char *text);

/* `input` is JSON. */
void log_tool(const char *name, const char *input, const char *result);

typedef struct log_call_head {
    const char *name;
    const char *input;
    const char *result;
    bool failed;
    const char *agent; /* the subagent that it started */
} log_call_head;

/* The same, with more to say. */
#define log_call(...) log_call_with((log_call_head){__VA_ARGS__})
void log_call_with(log_call_head call);

/* Runs `conifer archive import` on all the logs. */
void log_import(void);

/* A GET on the control port. */
OA_PRINTF(1, 2) test_reply browse(const char *format, ...);

/* The same, which must succeed. */
#define browse_ok(...) json_of_ok(browse(__VA_ARGS__))
const oa_json *json_of_ok(test_reply reply);

/* The value at `pointer` in each item of an array, with spaces between, and without the origin of an id. */
const char *each_of(const oa_json *value, const char *array, const char *pointer);

void assert_error(test_reply reply, int status, const char *code, const char *detail_part);

#endif
