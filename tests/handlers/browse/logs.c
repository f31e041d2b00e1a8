#include "tests/handlers/browse/logs.h"

#include <stdio.h>

test_host *host;

static log_head current;
static const char *current_path;
static int lines_written;
static const char *last_uuid;

void log_open_with(log_head head)
{
    current = head;
    current.cwd = head.cwd ? head.cwd : "/src/app";
    current.model = head.model ? head.model : LOG_MODEL;
    current_path = test_path(head.agent ? test_format("logs/%s/subagents/agent-%s.jsonl", head.id, head.agent)
                                        : test_format("logs/%s.jsonl", head.id));
    last_uuid = "null";
    if (!test_file_exists(current_path))
        test_write_file(current_path, "");
}

static const char *quoted(const char *text)
{
    oa_buf out = {.arena = test_arena()};
    oa_json_write_string(&out, oa_cstr(text));
    return oa_buf_str(&out).ptr;
}

static void add_line(const char *type, const char *message)
{
    int number = ++lines_written;
    FILE *log = fopen(current_path, "ae");
    ck_assert_ptr_nonnull(log);
    fprintf(
        log,
        "{\"type\":\"%s\",\"uuid\":\"u%d\",\"parentUuid\":%s,\"sessionId\":\"%s\",\"cwd\":%s,\"gitBranch\":\"main\","
        "\"timestamp\":\"2026-03-%02dT10:%02d:%02dZ\",%s\"message\":%s}\n",
        type, number, last_uuid, current.id, quoted(current.cwd), current.day, number / 60 % 60, number % 60,
        current.agent ? test_format("\"isSidechain\":true,\"agentId\":\"%s\",", current.agent) : "", message);
    ck_assert_int_eq(fclose(log), 0);
    last_uuid = test_format("\"u%d\"", number);
}

void log_user(const char *text)
{
    add_line("user", test_format("{\"role\":\"user\",\"content\":%s}", quoted(text)));
}

static void add_reply(const char *block)
{
    add_line("assistant",
             test_format("{\"id\":\"m%d\",\"role\":\"assistant\",\"model\":\"%s\",\"content\":[%s],\"usage\":%s}",
                         lines_written, current.model, block,
                         JSON({"input_tokens": 100, "output_tokens": 10, "cache_read_input_tokens": 1000,
                                            "cache_creation_input_tokens": 20})));
}

void log_assistant(const char *text)
{
    add_reply(test_format("{\"type\":\"text\",\"text\":%s}", quoted(text)));
}

void log_call_with(log_call_head call)
{
    int id = lines_written;
    add_reply(
        test_format("{\"type\":\"tool_use\",\"id\":\"t%d\",\"name\":\"%s\",\"input\":%s}", id, call.name, call.input));
    const char *result =
        test_format("{\"type\":\"tool_result\",\"tool_use_id\":\"t%d\",\"content\":%s,\"is_error\":%s}", id,
                    quoted(call.result), call.failed ? "true" : "false");
    const char *echo = call.agent ? test_format(",\"toolUseResult\":{\"agentId\":\"%s\"}", call.agent) : "";
    add_line("user", test_format("{\"role\":\"user\",\"content\":[%s]}%s", result, echo));
}

void log_tool(const char *name, const char *input, const char *result)
{
    log_call(.name = name, .input = input, .result = result);
}

void log_import(void)
{
    test_output run = test_run(CONIFER_PROGRAM, "archive", "import", test_path("logs"));
    ck_assert_msg(run.status == 0, "%s", run.err);
}

test_reply browse(const char *format, ...)
{
    oa_buf path = {.arena = test_arena()};
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&path, format, arguments);
    va_end(arguments);
    return test_get(host, oa_buf_str(&path).ptr, .control = true);
}

const oa_json *json_of_ok(test_reply reply)
{
    assert_status(reply, 200);
    return reply.json;
}

const char *each_of(const oa_json *value, const char *array, const char *pointer)
{
    oa_buf out = {.arena = test_arena()};
    oa_json_array items = oa_json_items(test_at(value, array));
    for (size_t i = 0; i < items.count; i++) {
        const oa_json *found = test_at(&items.items[i], pointer);
        oa_str text = oa_json_is(found, OA_JSON_STRING) ? found->string : oa_json_text(found, test_arena());
        oa_buf_puts(&out, i > 0 ? " " : "");
        oa_buf_add(&out, oa_str_slice(text, oa_str_starts_with(text, CLAUDE) ? strlen(CLAUDE) : 0, text.len));
    }
    return oa_buf_str(&out).ptr;
}

void assert_error(test_reply reply, int status, const char *code, const char *detail_part)
{
    assert_status(reply, status);
    ck_assert_str_eq(test_text_at(reply.json, "/error"), code);
    assert_contains(test_text_at(reply.json, "/detail"), detail_part);
}
