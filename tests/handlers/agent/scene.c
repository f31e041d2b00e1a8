#include "tests/handlers/agent/scene.h"

#include "tests/support/sandbox.h"

#include <stdio.h>

test_host *host;
scripted_model *llm;

static void set_up(void)
{
    host = NULL;
    llm = scripted_model_start();
}

static void tear_down(void)
{
    if (host && host->pid)
        test_host_stop(host);
    scripted_model_stop(llm);
}

TCase *scene_case(Suite *suite, const char *name)
{
    TCase *tests = test_case(suite, name);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    return tests;
}

const char *in_root(const char *name)
{
    return test_path(test_format("root/%s", name));
}

static void add_word(oa_buf *words, const oa_json *value)
{
    if (!value)
        return;
    if (words->len > 0)
        oa_buf_putc(words, ' ');
    oa_buf_add(words, oa_json_is(value, OA_JSON_STRING) ? value->string : oa_json_text(value, test_arena()));
}

const char *each_event(test_reply stream, const char *type, const char *pointer)
{
    oa_buf words = {.arena = test_arena()};
    for (size_t i = 0; i < stream.lines.count; i++)
        if (!type || strcmp(test_text_at(stream.lines.items[i], "/type"), type) == 0)
            add_word(&words, test_at(stream.lines.items[i], pointer));
    return oa_buf_str(&words).ptr;
}

const char *each_line(test_reply stream, const char *pointer)
{
    return each_event(stream, NULL, pointer);
}

const char *each_item(const oa_json *array, const char *pointer)
{
    ck_assert(oa_json_is(array, OA_JSON_ARRAY));
    oa_buf words = {.arena = test_arena()};
    oa_json_array all = oa_json_items(array);
    for (size_t i = 0; i < all.count; i++)
        add_word(&words, test_at(&all.items[i], pointer));
    return oa_buf_str(&words).ptr;
}

const oa_json *last_line(test_reply stream)
{
    assert_status(stream, 200);
    ck_assert_uint_gt(stream.lines.count, 0);
    return stream.lines.items[stream.lines.count - 1];
}

const oa_json *get_json(const char *path)
{
    test_reply reply = test_get(host, path);
    assert_status(reply, 200);
    return reply.json;
}

const oa_json *queue(void)
{
    return get_json("/agent/v1/pending");
}

const oa_json *receipt_of(const char *id)
{
    return get_json(test_format("/agent/v1/sessions/%s/receipt", id));
}

void approve(const char *change)
{
    assert_status(test_post(host, test_format("/agent/v1/pending/%s/approve", change), NULL), 200);
}

void discard(const char *change)
{
    assert_status(test_post(host, test_format("/agent/v1/pending/%s/discard", change), NULL), 200);
}

void put_flow(const char *name, const char *lines)
{
    const char *steps = "";
    const char *tables = "";
    oa_str line;
    for (oa_str rest = oa_cstr(lines); oa_str_split(&rest, '\n', &line);) {
        if (oa_str_starts_with(line, "id ="))
            steps = test_format("%s  { %.*s },\n", steps, OA_STR_ARG(line));
        else
            tables = test_format("%s%.*s\n", tables, OA_STR_ARG(line));
    }
    test_write_file(test_home_path(test_format("ensembles/%s.toml", name)),
                    test_format("step = [\n%s]\n[ensemble]\nname = '%s'\n%s", steps, name, tables));
}

test_reply run_flow(const char *name, const char *body)
{
    return test_post(host, test_format("/agent/v1/workflows/%s/runs", name), body);
}

test_stream *open_flow(const char *name, const char *body)
{
    return test_stream_post(host, test_format("/agent/v1/workflows/%s/runs", name), body);
}

test_reply steer(const char *id, const char *verb, const char *body)
{
    return test_post(host, test_format("/agent/v1/runs/%s/%s", id, verb), body);
}

test_reply cancel_session(const char *id)
{
    return test_post(host, test_format("/agent/v1/sessions/%s/cancel", id), NULL);
}

test_reply as_operator(const char *path, const char *body)
{
    return test_post(host, test_format("/control/v1/%s", path), body, .as_operator = true, .control = true);
}

const oa_json *get_run(const char *id)
{
    return get_json(test_format("/agent/v1/runs/%s", id));
}

const oa_json *await_run(const char *id, const char *state)
{
    const oa_json *run = NULL;
    test_wait_until(strcmp(test_text_at(run = get_run(id), "/state"), "running") != 0);
    ck_assert_msg(strcmp(test_text_at(run, "/state"), state) == 0, "not %s: %s", state,
                  oa_json_text(run, test_arena()).ptr);
    return run;
}

const char *result_of(const char *id)
{
    return test_text_at(await_run(id, "completed"), "/result");
}

const char *awaited_change(test_stream *stream)
{
    return test_text_at(test_stream_until(stream, "/type", "step_waiting"), "/pending/0");
}

bool has_sandbox(void)
{
    oa_error error;
    bool works = test_sandbox_works(&error);
    if (!works)
        printf("skipping the tests of commands: %s\n", error.message);
    return works;
}
