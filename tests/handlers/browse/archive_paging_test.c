#include "tests/handlers/browse/logs.h"

#include <stdio.h>
#include <stdlib.h>

#define SESSIONS 24
#define PAGE 5

static unsigned seed = 7;

static const char *sentence(int needles)
{
    oa_buf text = {.arena = test_arena()};
    for (int i = 0; i < needles; i++)
        oa_buf_puts(&text, "needle ");
    for (int words = rand_r(&seed) % 6; words > 0; words--)
        oa_buf_puts(&text, "hay ");
    return oa_buf_str(&text).ptr;
}

/* Few different sentences, so that many scores tie. */
static void write_session(int number, int day)
{
    log_open(.id = test_format("s%d", number), .day = day);
    log_user(sentence(1 + rand_r(&seed) % 3));
    log_assistant("straw and nothing else");
    log_tool("Bash", JSON({"command": "ls"}), sentence(number % 3 > 0));
}

static void start(void)
{
    for (int i = 0; i < SESSIONS; i++)
        write_session(i, 1 + i % 9);
    log_import();
    host = test_host_start(NULL);
}

static void stop(void)
{
    test_host_stop(host);
}

static void add_keys(oa_str_list *keys, const oa_json *page)
{
    oa_json_array hits = oa_json_items(test_at(page, "/hits"));
    for (size_t i = 0; i < hits.count; i++) {
        ck_assert_int_eq(test_int_at(&hits.items[i], "/match/rank"), (int64_t)keys->count + 1);
        oa_str key = oa_cstr(test_text_at(&hits.items[i], "/match/target_ref/target_id"));
        ck_assert_msg(!oa_str_list_contains(*keys, key), "%s is repeated", key.ptr);
        OA_APPEND(test_arena(), keys, key);
    }
}

/* Between pages, old sessions grow, new ones come, and the Host restarts. */
static void assert_walks(const char *query)
{
    oa_str_list wanted = {0};
    oa_str_list walked = {0};
    add_keys(&wanted, browse_ok("/api/sessions?limit=1000&%s", query));
    ck_assert_uint_gt(wanted.count, 3 * (size_t)PAGE);
    const oa_json *page = browse_ok("/api/sessions?limit=%d&%s", PAGE, query);
    add_keys(&walked, page);
    for (int turn = 0; oa_json_is(test_at(page, "/next_cursor"), OA_JSON_STRING); turn++) {
        if (turn < 3) {
            write_session(rand_r(&seed) % SESSIONS, 20 + turn);
            write_session(SESSIONS + turn, 1 + turn);
            log_assistant(sentence(40));
            log_import();
        }
        if (turn == 1)
            test_host_restart(host);
        page = browse_ok("/api/sessions?limit=%d&%s&cursor=%s", PAGE, query, test_text_at(page, "/next_cursor"));
        add_keys(&walked, page);
    }
    size_t met = 0;
    for (size_t i = 0; i < walked.count && met < wanted.count; i++)
        met += oa_str_equal(walked.items[i], wanted.items[met]);
    ck_assert_uint_eq(met, wanted.count);
}

START_TEST(dialogue_has_no_repeat_or_gap)
{
    assert_walks("query=needle");
}
END_TEST

START_TEST(alternatives_have_no_repeat_or_gap)
{
    assert_walks("query=needle+OR+straw");
}
END_TEST

START_TEST(actions_have_no_repeat_or_gap)
{
    assert_walks("query=needle&retrieval_lane=actions");
}
END_TEST

START_TEST(hybrid_has_no_repeat_or_gap)
{
    assert_walks("query=needle&retrieval_lane=hybrid");
}
END_TEST

START_TEST(a_query_without_words_has_no_repeat_or_gap)
{
    assert_walks("query=tool:bash");
}
END_TEST

START_TEST(offsets_give_the_same_order)
{
    oa_str_list wanted = {0};
    oa_str_list walked = {0};
    add_keys(&wanted, browse_ok("/api/sessions?limit=1000&query=needle+hay"));
    while (walked.count < wanted.count)
        add_keys(&walked, browse_ok("/api/sessions?limit=3&query=needle+hay&offset=%zu", walked.count));
    for (size_t i = 0; i < wanted.count; i++)
        ck_assert_str_eq(walked.items[i].ptr, wanted.items[i].ptr);
}
END_TEST

START_TEST(a_cursor_fits_only_its_own_search)
{
    const char *cursor = test_text_at(browse_ok("/api/sessions?limit=1&query=needle"), "/next_cursor");
    assert_error(browse("/api/sessions?query=hay&cursor=%s", cursor), 400, "invalid_cursor", "another query");
    assert_error(browse("/api/sessions?query=needle&tool=bash&cursor=%s", cursor), 400, "invalid_cursor", "filters");
    assert_error(browse("/api/sessions?query=needle&retrieval_lane=hybrid&cursor=%s", cursor), 400, "invalid_cursor",
                 "lane");
    assert_error(browse("/api/sessions?query=needle&cursor=%.40s", cursor), 400, "invalid_cursor", "malformed");
    assert_error(browse("/api/sessions?cursor=%%00!"), 400, "invalid_cursor", "malformed");
}
END_TEST

START_TEST(a_lost_pin_is_refused)
{
    const char *cursor = test_text_at(browse_ok("/api/sessions?limit=1&query=tool:bash"), "/next_cursor");
    test_host_stop(host);
    ck_assert_int_eq(remove(test_home_path("archive-cache.db")), 0);
    test_host_restart(host);
    assert_error(browse("/api/sessions?query=tool:bash&cursor=%s", cursor), 400, "invalid_cursor", "search again");
}
END_TEST

START_TEST(the_generated_client_walks_every_page)
{
    test_output walk = test_run("/usr/bin/env", "node", SOURCE_DIR "/tests/handlers/browse/pages.js",
                                test_format("http://127.0.0.1:%d", host->control_port));
    ck_assert_msg(walk.status == 0, "%s", walk.err);
    assert_json(test_json(walk.out), JSON({"dialogue": 40, "hybrid": 24, "filter": 24}));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("archive_paging");
    TCase *tests = test_case(suite, "paging");
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, dialogue_has_no_repeat_or_gap);
    tcase_add_test(tests, alternatives_have_no_repeat_or_gap);
    tcase_add_test(tests, actions_have_no_repeat_or_gap);
    tcase_add_test(tests, hybrid_has_no_repeat_or_gap);
    tcase_add_test(tests, a_query_without_words_has_no_repeat_or_gap);
    tcase_add_test(tests, offsets_give_the_same_order);
    tcase_add_test(tests, a_cursor_fits_only_its_own_search);
    tcase_add_test(tests, a_lost_pin_is_refused);
    tcase_add_test(tests, the_generated_client_walks_every_page);
    return suite;
}
