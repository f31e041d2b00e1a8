/* Looking into replies. */
#include "tests/support/host.h"

const char *test_header(test_reply reply, const char *name)
{
    for (size_t i = 0; i < reply.headers.count; i += 2) {
        if (oa_str_is_nocase(reply.headers.items[i], name))
            return reply.headers.items[i + 1].ptr;
    }
    return NULL;
}

static const oa_json *child(const oa_json *parent, oa_str step)
{
    int64_t index;
    oa_json_array array = oa_json_items(parent);
    if (oa_str_to_int(step, &index) && index >= 0 && (size_t)index < array.count)
        return &array.items[index];
    return oa_json_find(parent, step);
}

const oa_json *test_at(const oa_json *value, const char *pointer)
{
    oa_str steps = oa_cstr(pointer[0] == '/' ? pointer + 1 : NULL);
    ck_assert_msg(steps.ptr || !pointer[0], "the pointer \"%s\" must start with a slash", pointer);
    for (oa_str step; oa_str_split(&steps, '/', &step);)
        value = child(value, step);
    return value;
}

static const oa_json *require_at(const oa_json *value, const char *pointer, oa_json_kind kind)
{
    const oa_json *found = test_at(value, pointer);
    ck_assert_msg(oa_json_is(found, kind), "%s is not %s in %.2000s", pointer,
                  oa_json_describe_kinds(kind, test_arena()).ptr, oa_json_text(value, test_arena()).ptr);
    return found;
}

const char *test_text_at(const oa_json *value, const char *pointer)
{
    return require_at(value, pointer, OA_JSON_STRING)->string.ptr;
}

int64_t test_int_at(const oa_json *value, const char *pointer)
{
    return require_at(value, pointer, OA_JSON_INTEGER)->integer;
}

const oa_json *test_find_line(test_reply reply, const char *pointer, const char *text)
{
    for (size_t i = 0; i < reply.lines.count; i++) {
        if (oa_str_is(oa_json_string(test_at(reply.lines.items[i], pointer)), text))
            return reply.lines.items[i];
    }
    return NULL;
}

void test_assert_reply(test_reply reply, int status, const char *message_part, const char *file, int line)
{
    ck_assert_msg(reply.status == status, "%s:%d: the status is %d, not %d: %.2000s", file, line, reply.status, status,
                  reply.body);
    const char *message = oa_json_string(test_at(reply.json, "/error/message")).ptr;
    ck_assert_msg(!message_part || (message && strstr(message, message_part)),
                  "%s:%d: the error's message lacks \"%s\": %.2000s", file, line, message_part, reply.body);
}
