#include "engine/model/worker/dialog.h"
#include "engine/model/worker/scenes.h"
#include "tests/support/test.h"

/* clang-format off */
static const char chat_text[] = JSON({
    "type": "chat", "must_call": false, "max_tokens": 0, "temperature": 0,
    "tools": [{"name": "tag_photo", "description": "Tag it.", "parameters": {"required": ["id"], "properties": {
        "id": {"type": "string"},
        "size": {"enum": ["s", "l"]},
        "tags": {"type": "array", "items": {"type": "string"}, "description": "A few."}}}}],
    "messages": [
        {"role": "system", "text": "Be brief.", "calls": []},
        {"role": "user", "text": "Go", "calls": []},
        {"role": "assistant", "text": "", "calls": [{"name": "tag_photo", "arguments": {"id": "a:\",b"}}]},
        {"role": "tool", "text": "one", "calls": []},
        {"role": "tool", "text": "two", "calls": []}]});
/* clang-format on */

static void add_marked(const void *context, oa_str text, oa_buf *out)
{
    (void)context;
    if (text.len > 0)
        oa_buf_printf(out, "«%.*s»", OA_STR_ARG(text));
}

static dialog_turn_list compose(bool knows_calls)
{
    oa_error error;
    worker_chat chat;
    assert_ok(worker_chat_decode(oa_cstr(chat_text), test_arena(), &chat, &error), error);
    return dialog_compose(&chat, &(dialog_style){.knows_calls = knows_calls, .add_text = add_marked}, test_arena());
}

static const char *text_of(dialog_turn_list turns, size_t index)
{
    return oa_buf_str(&turns.items[index].text).ptr;
}

START_TEST(all_that_is_not_ours_goes_through_the_filter)
{
    dialog_turn_list turns = compose(true);
    ck_assert_uint_eq(turns.count, 4);
    assert_contains(text_of(turns, 0), "«Be brief.»\n\nYou can call these tools:\n<tools>\n"
                                       "«{\"type\": \"function\", \"function\": {\"name\": \"tag_photo\", ");
    ck_assert_str_eq(text_of(turns, 1), "«Go»");
    ck_assert_str_eq(text_of(turns, 2),
                     "<tool_call>\n«{\"name\": \"tag_photo\", \"arguments\": {\"id\": \"a:\\\",b\"}}»\n</tool_call>");
    ck_assert_int_eq(turns.items[3].role, WORKER_MESSAGE_ROLE_USER);
    ck_assert_str_eq(text_of(turns, 3),
                     "<tool_response>\n«one»\n</tool_response>\n<tool_response>\n«two»\n</tool_response>");
}
END_TEST

START_TEST(an_untrained_model_gets_examples_made_from_its_tools)
{
    dialog_turn_list turns = compose(false);
    ck_assert_uint_eq(turns.count, 10);
    assert_contains(text_of(turns, 0), "«tag_photo(id, size?: \"s\"|\"l\", tags?: string[]): Tag it. tags: A few.\n»");
    ck_assert_str_eq(text_of(turns, 3), "«Tag photo todo.md»");
    assert_contains(text_of(turns, 4), "{\"name\": \"tag_photo\", \"arguments\": {\"id\": \"todo.md\"}}");
    ck_assert_str_eq(text_of(turns, 7), "«Go»");
}
END_TEST

START_TEST(scenes_use_only_the_file_tools_on_offer)
{
    worker_tool tools[] = {
        {.name = OA_STR("read_file"), .parameters = test_json("{\"properties\": {\"path\": {}}}")},
        {.name = OA_STR("write_file"), .parameters = test_json("{\"properties\": {\"path\": {}, \"data\": {}}}")},
    };
    scene_list scenes = scenes_for((worker_tool_list){.items = tools, .count = OA_COUNT(tools)}, test_arena());
    oa_buf calls = {.arena = test_arena()};
    for (size_t i = 0; i < scenes.count; i++)
        oa_buf_printf(&calls, "[%.*s]", OA_STR_ARG(scenes.items[i].call.name));
    ck_assert_str_eq(oa_buf_str(&calls).ptr, "[read_file][][read_file]");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("dialog");
    TCase *tests = test_case(suite, "dialog");
    tcase_add_test(tests, all_that_is_not_ours_goes_through_the_filter);
    tcase_add_test(tests, an_untrained_model_gets_examples_made_from_its_tools);
    tcase_add_test(tests, scenes_use_only_the_file_tools_on_offer);
    return suite;
}
