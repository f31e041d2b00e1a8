#include "tests/handlers/units/scene.h"

#include "oa/http.h"
#include "tests/support/clock.h"

void scene_import(void)
{
    log_open(.id = "fix", .day = 2);
    log_user("Fix the flaky clock test");
    log_tool("Read", JSON({"file_path": "/src/app/clock.c"}), "int now;");
    log_tool("Edit", JSON({"file_path": "/src/app/clock.c", "new_string": "100%_sure"}), "edited");
    log_call("Bash", JSON({"command": "make test"}), "FAIL: clock_test", .failed = true);
    log_assistant("That failed, so I will ask for help.");
    log_call("Task", JSON({"prompt": "Find the sleeps", "model": "haiku"}), "Two sleeps", .agent = "scout");
    log_tool("Bash", JSON({"command": "git commit"}), "committed");

    log_open(.id = "fix", .day = 2, .agent = "scout", .model = "claude-haiku-4-5");
    log_user("Find the sleeps");
    log_tool("Grep", JSON({"pattern": "sleep"}), "clock_test.c:9");

    log_open(.id = "site", .day = 9, .cwd = "/src/application");
    log_user("Traduis la page ÉCOLE");
    log_call("mcp__docs__lookup", JSON({"term": "school"}), "no such term", .failed = true);
    log_tool("Write", JSON({"file_path": "/src/application/école.html", "content": "<b>"}), "written");
    log_assistant("Done.");
    log_user("Thanks");
    log_import();
}

void scene_start(void)
{
    scene_import();
    test_clock_stop();
    host = test_host_start(NULL);
}

void scene_stop(void)
{
    test_host_stop(host);
}

const char *escaped(const char *text)
{
    oa_buf out = {.arena = test_arena()};
    oa_url_escape(&out, oa_cstr(text));
    return oa_buf_str(&out).ptr;
}

test_reply ask(const char *expression, const char *more)
{
    return browse("/api/query-units?expression=%s%s", escaped(expression), more);
}

const char *found(const char *expression, const char *pointer)
{
    return each_of(json_of_ok(ask(expression, "")), "/items", pointer);
}

test_reply post(const char *path, const char *body)
{
    return test_post(host, path, body, .control = true);
}
