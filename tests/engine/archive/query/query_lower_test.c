/* Whatever parses is SQL that SQLite takes. What it finds is tested through the routes. */
#include "engine/archive/query/units.h"
#include "engine/archive/query/vocabulary.h"
#include "tests/support/test.h"

#include <stdlib.h>

static wall_clock system_clock;
static archive *store;

static void open_archive(void)
{
    oa_error error;
    assert_ok(store = archive_open(test_path(""), &system_clock, &error), error);
}

static void close_archive(void)
{
    archive_close(store);
}

static bool find_nothing(void *context, sql *db, query_seed seed, oa_arena *arena, oa_str_list *sessions,
                         oa_error *error)
{
    (void)context, (void)db, (void)seed, (void)arena, (void)sessions, (void)error;
    return true;
}

static void assert_runs(const char *expression)
{
    units_request request = {.expression = oa_cstr(expression), .limit = 1, .find_near = find_nothing};
    search_query_units_reply page;
    query_error error;
    ck_assert_msg(units_query(store, &request, test_arena(), &page, &error), "%.1500s: %s", expression,
                  error.cause.message);
    const oa_json *json = search_query_units_reply_to_json(&page, test_arena());
    assert_ok(oa_validate(&search_query_units_reply_descriptor, json, test_arena(), &error.cause), error.cause);
}

static const char *clause_for(const query_field *field)
{
    oa_str_list words = query_field_words(field, test_arena());
    if (field->match == QUERY_MATCH_TIME)
        return test_format("%s%s7d", field->name, field->op ? ":" : ">");
    return test_format("%s:%s", field->name, words.count > 0 ? words.items[0].ptr : "1");
}

/* In the way that takes most of the stack of SQLite's parser. */
static const char *nested(const char *clause, int depth)
{
    const char *inner = depth > 0 ? test_format("(%s)", nested(clause, depth - 1)) : clause;
    return test_format("%s OR %s AND %s", clause, clause, inner);
}

START_TEST(every_field_of_a_unit_runs_everywhere)
{
    const query_source *source = query_source_of(_i);
    for (const query_field *field = source->fields; field->name; field++) {
        const char *clause = clause_for(field), *deep = nested(clause, QUERY_MAX_DEPTH - 1);
        assert_runs(test_format("%s where %s | sort by time desc", source->plural, clause));
        assert_runs(test_format("%s where (%s) | count", source->plural, deep));
        assert_runs(test_format("runs where exists %s(%s) | count", source->singular, deep));
        if (source->unit == QUERY_UNIT(ACTION))
            assert_runs(test_format("root:1 OR root:1 AND seq(%s ->[within:1s] %s) | runs | count", clause, deep));
        if (field->groups)
            assert_runs(test_format("%s | group by %s, session.repo | sort by key", source->plural, field->name));
        if (field->match == QUERY_MATCH_NUMBER || field->match == QUERY_MATCH_FLAG)
            assert_runs(test_format("%s | agg avg:%s, p90:%s", source->plural, field->name, field->name));
    }
}
END_TEST

START_TEST(every_field_of_a_session_runs_for_every_unit)
{
    const char *source = query_source_of(_i)->plural;
    for (const query_field *field = query_sessions.fields; field->name; field++) {
        if (field->match == QUERY_MATCH_LANE)
            continue;
        assert_runs(test_format("%s where session.%s | limit 1", source, clause_for(field)));
        assert_runs(test_format("sessions where %s | %s | count", nested(clause_for(field), QUERY_MAX_DEPTH), source));
    }
}
END_TEST

static oa_str repeated(const char *piece, const char *separator, int times)
{
    oa_buf text = {.arena = test_arena()};
    for (int i = 0; i < times; i++)
        oa_buf_printf(&text, "%s%s", i > 0 ? separator : "", piece);
    return oa_buf_str(&text);
}

START_TEST(the_widest_query_runs)
{
    units_filter filters[] = {
        {OA_STR("tool"), repeated("a", ",", 64)},
        {OA_STR("action"), repeated("git", ",", 64)},
        {OA_STR("referenced_path"), repeated("a", ",", 64)},
    };
    const char *expression =
        test_format("seq(%s -> tool:a) | files | count", repeated("text:a", " OR ", QUERY_MAX_VALUES - 1).ptr);
    units_request request = {
        .expression = oa_cstr(expression), .filters = {.items = filters, .count = OA_COUNT(filters)}, .limit = 1};
    search_query_units_reply page;
    query_error error;
    assert_ok(units_query(store, &request, test_arena(), &page, &error), error.cause);
    filters[0].value = repeated("a", ",", 65);
    ck_assert(!units_query(store, &request, test_arena(), &page, &error));
    assert_contains(error.cause.message, "`tool` takes from 1 to 64 values");
}
END_TEST

/* clang-format off */
static const char *const pieces[] = {
    " ", " ", " AND ", " OR ", " NOT ", "-", "(", ")", "\"", "'", "\\", "|", ":", "~", "*", "->", "[next]", ">=", "é",
    "%", "?", "x", "7d", "repo:a", "title:", "words", "id:", "~b", "~\"c", " between 1 and 2", "exists message(role:user)",
    "exists action(", "seq(tool:a -> tool:b)", "tool:", "lineage:", "contains:", "near:", "{", "\u201c",
};
/* clang-format on */

START_TEST(any_text_is_refused_or_runs)
{
    unsigned short seed[3] = {7};
    size_t accepted = 0;
    for (int round = 0; round < 30000; round++) {
        oa_buf text = {.arena = test_arena()};
        for (long count = 1 + nrand48(seed) % 7; count > 0; count--)
            oa_buf_puts(&text, pieces[nrand48(seed) % OA_COUNT(pieces)]);
        query parsed, again;
        query_error error;
        if (!query_parse(oa_buf_str(&text), test_arena(), &parsed, &error)) {
            if (!error.fault || error.column > oa_utf8_count(oa_buf_str(&text)) + 1)
                ck_abort_msg("%s: %s", text.data, error.cause.message);
        } else if (parsed.sessions) {
            oa_str described = query_describe(parsed.sessions, test_arena());
            const char *units = test_format("sessions where %s | runs", described.ptr);
            assert_runs(units);
            assert_ok(query_parse(oa_cstr(units), test_arena(), &again, &error), error.cause);
            assert_str(query_describe(again.sessions, test_arena()), described.ptr);
            accepted++;
        }
    }
    ck_assert_uint_gt(accepted, 1000);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("query_lower");
    TCase *tests = test_case(suite, "lower");
    tcase_add_checked_fixture(tests, open_archive, close_archive);
    tcase_add_loop_test(tests, every_field_of_a_unit_runs_everywhere, 1, QUERY_LAST_UNIT + 1);
    tcase_add_loop_test(tests, every_field_of_a_session_runs_for_every_unit, 1, QUERY_LAST_UNIT + 1);
    tcase_add_test(tests, the_widest_query_runs);
    tcase_add_test(tests, any_text_is_refused_or_runs);
    return suite;
}
