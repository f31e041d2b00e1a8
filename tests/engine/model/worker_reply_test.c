#include "engine/model/worker/reply.h"
#include "tests/support/test.h"

#define CALL(name) "{\"name\": \"" name "\", \"arguments\": {}}|\n"

static reply_reader reader;

/* Feeds the pieces between the bars. Gives each delta in brackets, and each replacement in parentheses. */
static const char *read_pieces(bool has_tools, const char *pieces)
{
    reader = reply_reader_start(has_tools, test_arena());
    oa_buf seen = {.arena = test_arena()};
    oa_str rest = oa_cstr(pieces);
    for (bool more = true; more;) {
        oa_error error;
        oa_str piece;
        oa_str instead = {0};
        more = reader.state != REPLY_ENDED && oa_str_split(&rest, '|', &piece);
        if (more)
            assert_ok(reply_reader_feed(&reader, piece, &instead, &error), error);
        else
            reply_reader_finish(&reader);
        oa_str delta = reply_reader_take_text(&reader);
        if (delta.len > 0)
            oa_buf_printf(&seen, "[%.*s]", OA_STR_ARG(delta));
        if (instead.ptr)
            oa_buf_printf(&seen, "(%s)", instead.ptr);
    }
    return oa_buf_str(&seen).ptr;
}

static const struct {
    const char *pieces;
    const char *seen;
    size_t calls;
} replies[] = {
    {"a\xf0|\x9f|\x8c|\xb2!|\xc3|\xa9", "[a][🌲!][é]", 0},
    {"a <|to|p>| b|<tool", "[a][ <top>][ b][<tool]", 0},
    {"Sure.|\n|<|tool|_call|>(|" CALL("a"), "[Sure.](>\n)(\n</tool_call>)", 1},
    {"<tool_call>|" CALL("a") "|\n|<tool|_call>\n|" CALL("b"),
     "(<tool_call>\n)(\n</tool_call>)(_call>\n)(\n</tool_call>)", 2},
    {"<tool_call>|" CALL("a") "|\n|Result|<tool_call>", "(<tool_call>\n)(\n</tool_call>)", 1},
    {"<tool_call>|" CALL("a") "|<tool_call>|" CALL("a") "|<tool_call>",
     "(<tool_call>\n)(\n</tool_call>)(<tool_call>\n)(\n</tool_call>)", 1},
    {"<tool_call>|{\"name\": \"a", "(<tool_call>\n)", 0},
    {"<think>|<tool_call>|</think>|\n\n|No.", "[No.]", 0},
    {"Done.|\n|</|tool_call>| More", "[Done.]", 0},
};

START_TEST(separates_text_from_calls)
{
    ck_assert_str_eq(read_pieces(true, replies[_i].pieces), replies[_i].seen);
    ck_assert_uint_eq(reader.calls.count, replies[_i].calls);
}
END_TEST

START_TEST(without_tools_a_tag_is_text)
{
    ck_assert_str_eq(read_pieces(false, "Use |<tool_call>| so"), "[Use ][<tool_call>][ so]");
}
END_TEST

START_TEST(notices_a_call_that_was_just_answered)
{
    read_pieces(true, "<tool_call>|" CALL("a"));
    worker_message history[] = {
        {.role = WORKER_MESSAGE_ROLE_ASSISTANT, .calls = reader.calls},
        {.role = WORKER_MESSAGE_ROLE_TOOL},
        {.role = WORKER_MESSAGE_ROLE_USER},
    };
    worker_message_list answered = {.items = history, .count = 2};
    ck_assert(reply_reader_only_repeats(&reader, answered));
    ck_assert(!reply_reader_only_repeats(&reader, (worker_message_list){.items = history, .count = 3}));
    read_pieces(true, "<tool_call>|" CALL("b"));
    ck_assert(!reply_reader_only_repeats(&reader, answered));
    read_pieces(true, "Again.|<tool_call>|" CALL("a"));
    ck_assert(!reply_reader_only_repeats(&reader, answered));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("reply");
    TCase *tests = test_case(suite, "reply");
    tcase_add_loop_test(tests, separates_text_from_calls, 0, OA_COUNT(replies));
    tcase_add_test(tests, without_tools_a_tag_is_text);
    tcase_add_test(tests, notices_a_call_that_was_just_answered);
    return suite;
}
