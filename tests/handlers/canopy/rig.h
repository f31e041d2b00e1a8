/* A Host, its proxy and a scripted upstream. Legs work in test_path("root"). */
#ifndef TESTS_HANDLERS_CANOPY_RIG_H
#define TESTS_HANDLERS_CANOPY_RIG_H

#include "tests/handlers/proxy/rig.h"

typedef struct grove {
    scripted_model *model;
    test_host *host;
    test_proxy proxy;
} grove;

grove grove_start(void);
void grove_stop(grove self);

/* From test_suite(). */
void grove_require_sandbox(void);

/* Adds or replaces the instance `worker`, at PRICES. The arguments are further flags. */
#define grove_add(self, harness, ...)                                                                       \
    test_succeeds(conifer("canopy", "add", "worker", "--replace", "--harness", (harness), "--price", "1,2", \
                          "--upstream", scripted_model_url((self).model), __VA_ARGS__))

/* Writes a shell script that can stand in for a harness, and returns its path. */
const char *grove_script(const char *text);

/* Starts a task on `worker`, and returns its id. `members` are further ones of the request, each after a comma. */
const char *grove_run(grove self, const char *goal, const char *members);

/* A task's record now, and once it has ended. */
const oa_json *grove_task(grove self, const char *id);
const oa_json *grove_await(grove self, const char *id);

/* Its events, and their types, with a leg_event as that of its TurnEvent: "task_started start answer ...". */
const oa_json *grove_events(grove self, const char *id);
const char *grove_outline(grove self, const char *id);

#define assert_ended(task, disposition, outcome)                                      \
    ck_assert_msg(strcmp(test_text_at((task), "/disposition"), (disposition)) == 0 && \
                      strcmp(test_text_at((task), "/outcome"), (outcome)) == 0,       \
                  "it ended otherwise: %.3000s", oa_json_text((task), test_arena()).ptr)

#endif
