#include "tests/handlers/lab/table.h"

test_host *host;
const char *weights;

static void start(void)
{
    weights = tiny_model_write(test_path("tiny.gguf"));
    host = test_host_start("--model", weights, "--context-size", "512", "--threads", "1");
}

static void stop(void)
{
    test_host_stop(host);
}

TCase *lab_case(Suite *suite, const char *name)
{
    TCase *tests = test_case(suite, name);
    tcase_add_checked_fixture(tests, start, stop);
    return tests;
}

const char *quoted(const char *text)
{
    oa_buf out = {.arena = test_arena()};
    oa_json_write_string(&out, oa_cstr(text));
    return oa_buf_str(&out).ptr;
}

const char *replaced(const char *text, const char *old, const char *new)
{
    const char *found = strstr(text, old);
    ck_assert_msg(found, "there is no `%s` to replace", old);
    return test_format("%.*s%s%s", (int)(found - text), text, new, found + strlen(old));
}

const char *stub_of(const char *op)
{
    return test_text_at(test_get(host, test_format(LAB "/ops/%s/stub", op)).json, "/source");
}

const char *wrong_add(void)
{
    return replaced(stub_of("add"), "a[i] + b[i]", "a[i] - b[i]");
}

const char *add_that_does(const char *statement)
{
    return test_format("#include <arpa/inet.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n%s",
                       replaced(stub_of("add"), "int64_t length", test_format("%s;\nint64_t length", statement)));
}

void decode_reply_as(test_reply reply, int status, const oa_type *type, void *out)
{
    oa_error error;
    assert_status(reply, status);
    assert_ok(oa_decode(type, reply.json, test_arena(), out, &error), error);
}

test_reply offer(const char *name, const char *source)
{
    return test_post(host, LAB "/kernels", test_format("{\"name\": %s, \"source\": %s}", quoted(name), quoted(source)));
}

lab_report registered(const char *name, const char *source)
{
    lab_report report;
    decode_reply(offer(name, source), 201, lab_report, &report);
    return report;
}

test_reply bind_to(const char *kernel, const char *places)
{
    return test_post(host, LAB "/bindings", test_format("{\"kernel\": %s%s}", quoted(kernel), places));
}

void register_and_bind(const char *name, const char *source)
{
    registered(name, source);
    assert_status(bind_to(name, ""), 200);
}

void set_mode(const char *mode)
{
    assert_status(test_put(host, LAB "/parity", test_format("{\"mode\": %s}", quoted(mode))), 200);
}

lab_graph read_graph(void)
{
    lab_graph graph;
    decode_reply(test_get(host, LAB "/graph"), 200, lab_graph, &graph);
    return graph;
}

lab_parts read_parts(void)
{
    lab_parts parts;
    decode_reply(test_get(host, LAB "/parts"), 200, lab_parts, &parts);
    return parts;
}

lab_parity run_parity(void)
{
    lab_parity parity;
    decode_reply(test_post(host, LAB "/parity/run", NULL), 200, lab_parity, &parity);
    return parity;
}

size_t bound_slots(const char *kernel)
{
    lab_parts parts = read_parts();
    size_t count = 0;
    for (size_t i = 0; i < parts.slots.count; i++)
        count += oa_str_is(parts.slots.items[i].binding, kernel);
    return count;
}

test_reply complete(void)
{
    return test_post(host, "/v1/completions",
                     JSON({"model": "tiny", "prompt": "A prompt that is long enough for BLAS to take it:", "max_tokens": 24, "temperature": 0}));
}

const char *completion(void)
{
    test_reply reply = complete();
    assert_status(reply, 200);
    return oa_json_text(test_at(reply.json, "/choices/0/text"), test_arena()).ptr;
}
