/* Random queries over a random archive, walked page by page and held against loops over what it was made from. */
#include "search_client.h"
#include "tests/handlers/units/scene.h"
#include "tests/support/clock.h"

#include <stdlib.h>

#define SESSIONS 12
#define CALLS 10
#define ALL_CALLS (SESSIONS * CALLS)

static const char *const tools[] = {"Bash", "Read", "Edit"};

/* In the order of time. A call's output is its number, and calls are two seconds apart. */
static struct call {
    int tool;
    bool failed;
} calls[ALL_CALLS];

static unsigned short seed[3];

static int pick(int choices)
{
    return (int)(nrand48(seed) % choices);
}

static void start(void)
{
    seed[0] = 11;
    for (int i = 0; i < ALL_CALLS; i++) {
        if (i % CALLS == 0)
            log_open(.id = test_format("s%02d", i * 7 / CALLS % SESSIONS), .day = 1);
        calls[i].tool = pick(OA_COUNT(tools));
        calls[i].failed = pick(3) == 0;
        log_call(tools[calls[i].tool], calls[i].tool == 0 ? JSON({"command": "make"}) : "{}", test_format("%d", i),
                                                                 .failed = calls[i].failed);
    }
    log_import();
    test_clock_stop();
    host = test_host_start(NULL);
}

/* A condition on actions, and which calls it holds for. */
typedef struct condition {
    const char *text;
    bool holds[ALL_CALLS];
} condition;

static condition random_leaf(void)
{
    int kind = pick(3), tool = pick(OA_COUNT(tools));
    condition leaf = {.text = kind == 0   ? test_format("tool:%s", tools[tool])
                              : kind == 1 ? "is_error:true"
                                          : "command:ak"};
    for (int i = 0; i < ALL_CALLS; i++)
        leaf.holds[i] = kind == 1 ? calls[i].failed : calls[i].tool == (kind == 0 ? tool : 0);
    return leaf;
}

static condition random_condition(int depth)
{
    int kind = depth > 0 ? pick(4) : 0;
    if (kind == 0)
        return random_leaf();
    condition left = random_condition(depth - 1), right = random_condition(depth - 1);
    left.text = kind == 1 ? test_format("NOT %s", left.text)
                          : test_format("(%s %s %s)", left.text, kind == 2 ? "AND" : "OR", right.text);
    for (int i = 0; i < ALL_CALLS; i++)
        left.holds[i] = kind == 1   ? !left.holds[i]
                        : kind == 2 ? left.holds[i] && right.holds[i]
                                    : left.holds[i] || right.holds[i];
    return left;
}

/* The outputs of the actions on every page, through the generated client. */
static const char *walk(const char *expression, int limit)
{
    oa_client client = {.base_url = test_format("http://127.0.0.1:%d", host->control_port)};
    search_query_units_args args = {.expression = oa_cstr(expression), .limit = oa_some_int(limit)};
    oa_buf outputs = {.arena = test_arena()};
    int64_t seen = 0;
    do {
        search_query_units_result result;
        oa_error error;
        assert_ok(search_client_query_units(&client, &args, test_arena(), &result, &error), error);
        const search_query_unit_envelope *page = &result.ok->query_unit;
        ck_assert_int_eq(page->offset, seen);
        ck_assert(page->total > 0 || seen == 0);
        ck_assert(page->continuation.ptr ? page->total == limit : page->total <= limit);
        for (size_t i = 0; i < page->items.count; i++, seen++)
            oa_buf_printf(&outputs, "%s ", page->items.items[i].action.output_text.ptr);
        args = (search_query_units_args){.continuation = page->continuation};
    } while (args.continuation.ptr);
    return oa_buf_str(&outputs).ptr;
}

START_TEST(pages_have_no_repeat_or_gap)
{
    for (int round = 0; round < 60; round++) {
        condition wanted = random_condition(3);
        bool descends = pick(2);
        int skipped = pick(2) * pick(20), kept = 1 + pick(ALL_CALLS);
        const char *expression = test_format("actions where %s | sort by time %s | offset %d | limit %d", wanted.text,
                                             descends ? "desc" : "asc", skipped, kept);
        oa_buf expected = {.arena = test_arena()};
        for (int step = 0; step < ALL_CALLS; step++) {
            int i = descends ? ALL_CALLS - 1 - step : step;
            if (wanted.holds[i] && skipped-- <= 0 && kept-- > 0)
                oa_buf_printf(&expected, "%d ", i);
        }
        const char *actual = walk(expression, 1 + pick(25));
        ck_assert_msg(oa_str_is(oa_buf_str(&expected), actual), "%s: %s", expression, actual);
    }
}
END_TEST

enum {
    ORDERED,
    NEXT,
    WITHIN_4S,
    STEPS = 3
};

/* Tries every way to go on from a step that the call `at` matched. */
static bool can_finish(const condition *steps, const int *links, int step, int at)
{
    if (!steps[step].holds[at] || step == STEPS - 1)
        return steps[step].holds[at];
    int reach = links[step] == NEXT ? 1 : links[step] == WITHIN_4S ? 2 : CALLS;
    for (int next = at + 1; next <= at + reach && next / CALLS == at / CALLS; next++)
        if (can_finish(steps, links, step + 1, next))
            return true;
    return false;
}

START_TEST(a_sequence_is_found_by_any_path)
{
    static const char *const arrows[] = {[ORDERED] = "->", [NEXT] = "->[next]", [WITHIN_4S] = "->[within:4s]"};
    for (int round = 0; round < 100; round++) {
        const condition steps[STEPS] = {random_condition(1), random_condition(1), random_condition(1)};
        const int links[] = {pick(3), pick(3)};
        bool has_it[SESSIONS] = {0};
        for (int i = 0; i < ALL_CALLS; i++)
            has_it[i / CALLS] |= can_finish(steps, links, 0, i);
        oa_buf expected = {.arena = test_arena()};
        for (int i = 0; i < ALL_CALLS; i++)
            if (has_it[i / CALLS])
                oa_buf_printf(&expected, "%d ", i);
        const char *expression = test_format("seq(%s %s %s %s %s) | actions", steps[0].text, arrows[links[0]],
                                             steps[1].text, arrows[links[1]], steps[2].text);
        const char *actual = walk(expression, ALL_CALLS);
        ck_assert_msg(oa_str_is(oa_buf_str(&expected), actual), "%s: %s", expression, actual);
    }
}
END_TEST

static test_reply go_on(test_reply page)
{
    return browse("/api/query-units?continuation=%s", test_text_at(page.json, "/continuation"));
}

START_TEST(a_continuation_keeps_the_filters_and_outlives_the_host)
{
    test_reply first = ask("actions | sort by time", "&limit=2&offset=1&until=2026-03-01T10:00:20Z");
    ck_assert_int_eq(test_int_at(first.json, "/next_offset"), 3);
    test_host_restart(host);
    test_clock_advance(MS_PER_HOUR);
    test_reply last = go_on(go_on(go_on(go_on(first))));
    ck_assert_str_eq(each_of(json_of_ok(last), "/items", "/output_text"), "9");
    assert_json(test_at(last.json, "/continuation"), "null");
    ck_assert_str_eq(test_text_at(last.json, "/result_ref"), test_text_at(first.json, "/result_ref"));
    ck_assert_uint_eq(strlen(test_text_at(last.json, "/query_ref")), strlen("query:") + 24);

    test_clock_advance(1);
    assert_error(go_on(first), 400, "query_continuation_expired", "send the expression again");
}
END_TEST

START_TEST(a_continuation_is_refused_where_it_would_mislead)
{
    test_reply first = ask("actions | sort by time", "&limit=5000&offset=9223372036854775807");
    ck_assert_int_eq(test_int_at(first.json, "/limit"), 1000);
    first = ask("actions | sort by time", "");
    const char *token = test_text_at(first.json, "/continuation");
    assert_error(browse("/api/query-units?continuation=%s&limit=1", token), 400, "invalid_continuation", "alone");
    assert_error(browse("/api/query-units?continuation=%.40s", token), 400, "invalid_continuation", "no continuation");
    assert_error(browse("/api/query-units?continuation="), 400, "invalid_continuation", "no continuation");
    assert_status(post("/api/user/marks", JSON({"session_id": "s00", "mark_type": "star"})), 201);
    assert_error(go_on(first), 409, "query_continuation_stale", "has changed");
}
END_TEST

START_TEST(long_texts_end_a_page_early)
{
    size_t length = (size_t)1 << 20;
    char *text = oa_arena_array(test_arena(), length + 1, 1);
    for (size_t i = 0; i < length; i++)
        text[i] = "long "[i % 5];
    log_open(.id = "long", .day = 2);
    for (int i = 0; i < 9; i++)
        log_user(text);
    log_import();
    test_reply first = ask("messages where role:user", "");
    ck_assert_int_eq(test_int_at(first.json, "/total"), 8);
    ck_assert_str_eq(each_of(go_on(first).json, "/items", "/position"), "8");
}
END_TEST

START_TEST(the_javascript_iterator_walks_rows_and_groups)
{
    test_output walked = test_run("/usr/bin/env", "node", SOURCE_DIR "/tests/handlers/units/pages.js",
                                  test_format("http://127.0.0.1:%d", host->control_port));
    ck_assert_msg(walked.status == 0, "%s", walked.err);
    const oa_json *seen = test_json(walked.out);
    ck_assert_str_eq(test_text_at(seen, "/outputs"), walk("actions | sort by time", ALL_CALLS));
    assert_json(test_at(seen, "/groups"), JSON([[10, 10, 10, 10, 10], [10, 10, 10, 10, 10], [10, 10]]));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("units_paging");
    TCase *tests = test_case(suite, "paging");
    tcase_add_checked_fixture(tests, start, scene_stop);
    tcase_add_test(tests, pages_have_no_repeat_or_gap);
    tcase_add_test(tests, a_sequence_is_found_by_any_path);
    tcase_add_test(tests, a_continuation_keeps_the_filters_and_outlives_the_host);
    tcase_add_test(tests, a_continuation_is_refused_where_it_would_mislead);
    tcase_add_test(tests, long_texts_end_a_page_early);
    tcase_add_test(tests, the_javascript_iterator_walks_rows_and_groups);
    return suite;
}
