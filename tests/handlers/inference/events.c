#include "tests/handlers/inference/events.h"

oa_json_list test_events(test_reply reply, const oa_type *type)
{
    assert_status(reply, 200);
    ck_assert_str_eq(test_header(reply, "Content-Type"), "text/event-stream");
    oa_json_list events = {0};
    oa_error error;
    for (oa_str rest = oa_cstr(reply.body), line; oa_str_split(&rest, '\n', &line);) {
        if (!oa_str_starts_with(line, "data: {"))
            continue;
        const oa_json *event = test_json(test_format("%.*s", OA_STR_ARG(line)) + strlen("data: "));
        if (!oa_json_get(event, "error"))
            assert_ok(oa_validate(type, event, test_arena(), &error), error);
        OA_APPEND(test_arena(), &events, event);
    }
    return events;
}

const char *test_joined(oa_json_list values, const char *pointer)
{
    oa_buf text = {.arena = test_arena()};
    for (size_t i = 0; i < values.count; i++)
        oa_buf_add(&text, oa_json_string(test_at(values.items[i], pointer)));
    return oa_buf_str(&text).ptr;
}

const oa_json *test_last(oa_json_list values)
{
    ck_assert_uint_gt(values.count, 0);
    return values.items[values.count - 1];
}
