/* What the tests of tasks and runs share: a Host with a scripted model, and short ways to speak of its streams. */
#ifndef TESTS_HANDLERS_AGENT_SCENE_H
#define TESTS_HANDLERS_AGENT_SCENE_H

#include "tests/support/host.h"
#include "tests/support/scripted_model.h"

extern test_host *host;
extern scripted_model *llm;

/* A case whose tests begin with `llm` and end by stopping it and `host`. */
TCase *scene_case(Suite *suite, const char *name);

/* Starts `host` behind `llm`, with these further flags; NULL for none. */
#define scene_start(...) (host = test_host_start("--upstream", scripted_model_url(llm), __VA_ARGS__))

/* A file beneath the Host's root. */
const char *in_root(const char *name);

/* The value at `pointer` in each item, joined by spaces. Items that have none are left out. */
const char *each_line(test_reply stream, const char *pointer);
const char *each_item(const oa_json *array, const char *pointer);

/* The same for the lines of one type. */
const char *each_event(test_reply stream, const char *type, const char *pointer);

const oa_json *last_line(test_reply stream);

/* These expect a 200. */
const oa_json *get_json(const char *path);
const oa_json *queue(void);
const oa_json *receipt_of(const char *id);
void approve(const char *change);
void discard(const char *change);

/* Stores an Ensemble. A line that begins with `id =` is a step's inline table, and the rest follow [ensemble]. */
void put_flow(const char *name, const char *lines);

/* `body` may be NULL. */
test_reply run_flow(const char *name, const char *body);
test_stream *open_flow(const char *name, const char *body);

/* `verb` is pause, resume or run-now. */
test_reply steer(const char *id, const char *verb, const char *body);
test_reply cancel_session(const char *id);
test_reply as_operator(const char *path, const char *body);

const oa_json *get_run(const char *id);

/* Waits until the run is not running, and checks the state that it is in then. */
const oa_json *await_run(const char *id, const char *state);
const char *result_of(const char *id); /* waits for it to complete */

/* Reads on to the next step_waiting, and gives its first change. */
const char *awaited_change(test_stream *stream);

/* Whether commands can run on this machine. If not, it says why. */
bool has_sandbox(void);

#endif
