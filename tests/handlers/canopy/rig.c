#include "tests/handlers/canopy/rig.h"

#include "host_types.h"
#include "tests/support/sandbox.h"

#include <sys/stat.h>

grove grove_start(void)
{
    grove self = {.model = scripted_model_start()};
    self.host = test_host_start("--auth-token", "a-test-token");
    self.proxy = test_proxy_start(NULL);
    return self;
}

void grove_stop(grove self)
{
    test_host_stop(self.host);
    test_proxy_stop(self.proxy);
    scripted_model_stop(self.model);
}

void grove_require_sandbox(void)
{
    oa_error error;
    if (!test_sandbox_works(&error))
        test_skip(error.message);
}

const char *grove_script(const char *text)
{
    const char *path = test_path("bin/agent");
    test_write_file(path, test_format("#!/bin/sh\n%s\n", text));
    ck_assert_int_eq(chmod(path, 0755), 0);
    return path;
}

const char *grove_run(grove self, const char *goal, const char *members)
{
    oa_str quoted = oa_json_text(&(oa_json){.kind = OA_JSON_STRING, .string = oa_cstr(goal)}, test_arena());
    test_reply reply =
        test_post(self.host, "/canopy/v1/run",
                  test_format("{\"instance\": \"worker\", \"cwd\": \".\", \"budget_usd\": 1, \"goal\": %s%s}",
                              quoted.ptr, members));
    assert_status(reply, 200);
    ck_assert_msg(test_at(reply.json, "/data/task"), "%s", reply.body);
    ck_assert_str_eq(test_text_at(reply.json, "/data/disposition"), "running");
    return test_text_at(reply.json, "/data/task");
}

const oa_json *grove_task(grove self, const char *id)
{
    oa_json_array tasks = oa_json_items(test_at(test_get(self.host, "/canopy/v1/tasks").json, "/data"));
    for (size_t i = 0; i < tasks.count; i++)
        if (strcmp(test_text_at(&tasks.items[i], "/task"), id) == 0)
            return &tasks.items[i];
    ck_abort_msg("%s is not listed", id);
    return NULL;
}

const oa_json *grove_await(grove self, const char *id)
{
    test_wait_until(test_at(grove_task(self, id), "/outcome"));
    return grove_task(self, id);
}

const oa_json *grove_events(grove self, const char *id)
{
    test_reply reply = test_get(self.host, test_format("/canopy/v1/tasks/%s/events", id));
    assert_status(reply, 200);
    return test_at(reply.json, "/data/events");
}

const char *grove_outline(grove self, const char *id)
{
    oa_json_array events = oa_json_items(grove_events(self, id));
    oa_buf text = {.arena = test_arena()};
    for (size_t i = 0; i < events.count; i++) {
        const oa_json *turn = test_at(&events.items[i], "/event");
        oa_error error;
        assert_ok(!turn || oa_validate(&host_turn_event_descriptor, turn, test_arena(), &error), error);
        ck_assert_int_eq(test_int_at(&events.items[i], "/seq"), (int64_t)i + 1);
        oa_buf_printf(&text, "%s%s", i > 0 ? " " : "", test_text_at(turn ? turn : &events.items[i], "/type"));
    }
    return oa_buf_str(&text).ptr;
}
