/* What expressions mean, and what is said of those that mean nothing. */
#include "engine/archive/query/query.h"
#include "engine/base/timestamp.h"
#include "tests/support/test.h"

static query parse(const char *text)
{
    query parsed;
    query_error error;
    ck_assert_msg(query_parse(oa_cstr(text), test_arena(), &parsed, &error), "%s: %s", text, error.cause.message);
    return parsed;
}

static const char *terms_of(const query *parsed)
{
    oa_buf text = {.arena = test_arena()};
    for (size_t i = 0; i < parsed->terms.count; i++) {
        query_term term = parsed->terms.items[i];
        oa_buf_printf(&text, "%s[%.*s]%s", term.negated ? "-" : "", OA_STR_ARG(term.text), term.prefix ? "*" : "");
    }
    return oa_buf_str(&text).ptr;
}

static const struct {
    const char *text;
    const char *terms;
    const char *sessions;
} meanings[] = {
    {"  ", "", ""},
    {"flaky tes* \"a b\" -slow -\"c d\"*", "[flaky][tes]*[a b]-[slow]-[c d]*", ""},
    {"-slow repo:app", "", "repo:app AND NOT ~slow"},
    {"flaky AND clock NOT slow", "[flaky][clock]-[slow]", ""},
    {"cats and dogs or not", "[cats][and][dogs][or][not]", ""},
    {"error: std::vector https://example.com/a x = y", "[error:][std::vector][https://example.com/a][x][y]", ""},
    {"--force ~/src (timeout) ls | grep seq(1,9)", "[--force][~/src][(timeout)][ls][grep][seq(1,9)]", ""},
    {"repo:a and not found", "[not][found]", "repo:a"},
    {"seq(NOT is_error:1 -> tool:a)", "", "seq(NOT is_error:true -> tool:a)"},
    {"places where it fails", "[places][where][it][fails]", ""},
    {"messages between us", "[messages][between][us]", ""},
    {"\ufeff\u201ca b\u201d\u00a0日本語\u3000c\r\n", "[a b][日本語][c]", ""},
    {"contains:\"a b\" -contains:c", "[a b]-[c]", ""},
    {"x REPO:App title:'a b' -tool:(read|\"my tool\")", "[x]",
     "repo:App AND title:\"a b\" AND NOT tool:(read|\"my tool\")"},
    {"origin:Codex -origin:claude", "",
     "origin:codex-session AND NOT origin:(claude-code-session|claude-ai-export|claude-design-session)"},
    {"words:>=5 messages < 9 duration_ms=0 words != 7", "",
     "words >= 5 AND messages < 9 AND duration_ms:0 AND NOT words:7"},
    {"words between 5 and 9 x", "[x]", "words >= 5 AND words <= 9"},
    {"date between 7d AND \"1 day ago\"", "", "date >= 7d AND date <= \"1 day ago\""},
    {"title:<b> cwd:\"C:\\src\" title:\"a \\\"b\\\"\"", "",
     "title:\"<b>\" AND cwd:\"C:\\\\src\" AND title:\"a \\\"b\\\"\""},
    {"repo:a or repo:b and not tag:c", "", "repo:a OR (repo:b AND NOT tag:c)"},
    {"Sessions WHERE (repo:a OR ~b*) AND NOT(~\"c d\")", "", "(repo:a OR ~b*) AND NOT ~\"c d\""},
    {"exists delegation(child_ref:x OR session.root:yes)", "", "exists delegation(child:x OR session.root:true)"},
    {"seq(action:file_edit->tool:bash AND is_error:1 ->[next] ~x ->[within:90s] command:f(x))", "",
     "seq(action:file_edit -> tool:bash AND is_error:true ->[next] ~x ->[within:1m30s] command:\"f(x)\")"},
    {"lineage:id:a:b", "", "lineage:id:a:b"},
    {"near:id:a OR semantic:\"id:b\"", "", "near:id:a OR semantic:\"id:b\""},
    {"{\"query\": \"x\", \"repo\": [\"a\", \"b\"], \"min_words\": 3, \"typed_only\": true}", "[x]",
     "repo:(a|b) AND words >= 3 AND NOT has:paste"},
    {"{\"action_sequence\": \"search -> shell\", \"tool\": \"a, b\", \"has_thinking\": false}", "",
     "seq(action:search -> action:shell) AND (tool:a AND tool:b)"},
};

START_TEST(an_expression_has_its_meaning)
{
    query parsed = parse(meanings[_i].text);
    ck_assert_str_eq(terms_of(&parsed), meanings[_i].terms);
    assert_str(query_describe(parsed.sessions, test_arena()), meanings[_i].sessions);

    if (parsed.sessions) {
        query again = parse(test_format("sessions where %s", meanings[_i].sessions));
        assert_str(query_describe(again.sessions, test_arena()), meanings[_i].sessions);
    }
}
END_TEST

static const struct {
    const char *text;
    const char *match; /* with ' for " */
    const char *sessions;
} operators[] = {
    {"a b OR c* NOT d", "('a' 'b' OR 'c'* NOT 'd')", ""},
    {"repo:r a OR \"b c\" AND -tag:t d", "('a' OR 'b c') AND 'd'", "repo:r AND NOT tag:t"},
    {"a OR b and repo:r", "('a' OR 'b')", "repo:r"},
    {"(\"a )\" OR (f(x) -c)) d", "('a )' OR ('f(x)' NOT 'c')) AND 'd'", ""},
    {"(a*) (-1)", "('a'*) AND '(-1)'", ""},
    {"NOT (a b) c", "'c' NOT ('a' 'b')", ""},
    {"NEAR(a \"b c\"*,3) NEAR(d e)", "NEAR('a' 'b c'*, 3) AND NEAR('d' 'e', 10)", ""},
    {"^a + b c + d* e +", "^'a b' AND 'c d'* 'e'", ""},
    {"(void *)p (see near(x) ^ or :)p", "'(void' '*)p' '(see' 'near(x)' 'or' ':)p'", ""},
};

START_TEST(words_take_the_operators_of_fts5)
{
    query parsed = parse(operators[_i].text);
    char *match = (char *)query_terms_match(parsed.terms, test_arena()).ptr;
    for (char *quote = match; (quote = strchr(quote, '"'));)
        *quote = '\'';
    ck_assert_str_eq(match, operators[_i].match);
    assert_str(query_describe(parsed.sessions, test_arena()), operators[_i].sessions);
}
END_TEST

START_TEST(ranking_is_apart_from_filters)
{
    query parsed = parse("lane:Hybrid near:\"slow tests\" repo:app");
    assert_str(parsed.lane, "hybrid");
    assert_str(parsed.near.text, "slow tests");
    assert_str(query_describe(parsed.sessions, test_arena()), "repo:app");
    assert_str(parse("near:id:codex-session:1").near.session, "codex-session:1");
}
END_TEST

START_TEST(children_are_shown_when_asked_for)
{
    const char *const asking[] = {"root:false", "NOT root:true", "id:a", "repo:a OR lineage:id:b"};
    for (size_t i = 0; i < OA_COUNT(asking); i++)
        ck_assert_msg(parse(asking[i]).selects_children, "%s", asking[i]);
    ck_assert(!parse("repo:a -id:b").selects_children);
}
END_TEST

#define SYNTAX QUERY_FAULT_SYNTAX
#define VALUE QUERY_FAULT_VALUE

static const struct {
    const char *text;
    query_fault fault;
    size_t column;
    const char *says;
} faults[] = {
    {"flaky rpeo:app", SYNTAX, 7, "did you mean `repo`?"},
    {"日本語 rpeo:app", SYNTAX, 5, "column 5: "},
    {"wrods >= 5", SYNTAX, 1, "did you mean `words`?"},
    {"main.c:12", SYNTAX, 1, "put it in quotes"},
    {"role:user", SYNTAX, 1, "exists message(role:...)"},
    {"messages where repo:app", SYNTAX, 16, "`session.repo`"},
    {"messages where session.rep:app", SYNTAX, 16, "did you mean `repo`?"},
    {"mesages where role:user", SYNTAX, 1, "did you mean `messages`?"},
    {"exists mesage(role:user)", SYNTAX, 8, "did you mean `message`?"},
    {"flaky OR repo:a", SYNTAX, 1, "write `~flaky`"},
    {"flaky OR -slow", SYNTAX, 1, "write `~flaky`"},
    {"a (b OR c", SYNTAX, 1, "write `~a`"},
    {"flaky OR", SYNTAX, 1, "write `~flaky`"},
    {"-(a OR b) repo:c", SYNTAX, 1, "give a word to find too"},
    {"repo:a or repo:b flaky", SYNTAX, 18, "expected AND, OR or `|`"},
    {"repo:a or flaky", SYNTAX, 11, "`~flaky`"},
    {"repo:a | limit 5", SYNTAX, 10, "sessions go to a source"},
    {"repo:a | sort by time", SYNTAX, 10, "sessions go to a source"},
    {"flaky (repo:a)", SYNTAX, 1, "`~flaky`"},
    {"flaky AND", SYNTAX, 10, "the query ends"},
    {"repo:a|b", SYNTAX, 7, "field:(a|b)"},
    {"repo: app", SYNTAX, 6, "needs a value"},
    {"repo:(a|", SYNTAX, 9, "needs a value"},
    {"repo > 3", SYNTAX, 6, "takes a colon"},
    {"words:>(1|2)", SYNTAX, 8, "one value"},
    {"date:2026-01-01", SYNTAX, 5, "takes <, <=, >, >= or between"},
    {"title:\"open", SYNTAX, 7, "never closed"},
    {"***", SYNTAX, 1, "punctuation is not indexed"},
    {"-lane:hybrid", SYNTAX, 2, "cannot be negated"},
    {"near:a near:b", SYNTAX, 8, "only one"},
    {"sessions where lane:hybrid", SYNTAX, 16, "no condition"},
    {"sessions where (repo:a", SYNTAX, 23, "`)`"},
    {"sessions where repo:a | count", SYNTAX, 25, "| runs | count"},
    {"sessions where (((((((((repo:a)))))))))", SYNTAX, 25, "at most 8 deep"},
    {"exists message(exists block(type:code))", SYNTAX, 16, "whole session"},
    {"seq(action:shell)", SYNTAX, 17, "a second step"},
    {"seq(tool:a ->[soon] tool:b)", SYNTAX, 15, "`next` or `within:5m`"},
    {"messages where", SYNTAX, 15, "the query ends"},
    {"messages where flaky", SYNTAX, 16, "`text:flaky`"},
    {"messages where role:user text:a", SYNTAX, 26, "expected AND, OR or `|`"},
    {"runs where ~a", SYNTAX, 12, "use `text:`"},
    {"messages | cuont", SYNTAX, 12, "did you mean `count`?"},
    {"messages | limit 5 | count", SYNTAX, 22, "cannot come here"},
    {"messages | sort by time | count", SYNTAX, 27, "cannot come here"},
    {"messages | limit 5 | limit 2", SYNTAX, 22, "cannot come here"},
    {"messages | limit 0", SYNTAX, 18, "from 1"},
    {"messages | sort by count", SYNTAX, 20, "`time`"},
    {"messages | count | sort by time", SYNTAX, 28, "`count` or `key`"},
    {"messages | group by text", SYNTAX, 21, "use one of role, type"},
    {"messages | agg p0:words", SYNTAX, 16, "p1 to p100"},
    {"messages | agg avg:role", SYNTAX, 20, "not a number"},
    {"{\"repo\": }", SYNTAX, 0, "column"},
    {"a \xff", SYNTAX, 0, "UTF-8"},
    {"messages where role:usr", VALUE, 21, "did you mean `user`?"},
    {"assertions where kind:leson", VALUE, 23, "did you mean `lesson`?"},
    {"words:many", VALUE, 7, "a whole number"},
    {"words:99999999999999999999", VALUE, 7, "a whole number"},
    {"root:maybe", VALUE, 6, "true or false"},
    {"since:2026-02-30", VALUE, 7, "no date"},
    {"seq(tool:a ->[within:5] tool:b)", VALUE, 22, "duration"},
    {"{\"rpeo\": \"a\"}", VALUE, 0, "did you mean `repo`?"},
    {"from result-set:recent | count", VALUE, 0, "keeps no results"},
};

START_TEST(a_fault_has_its_column_and_its_cure)
{
    query parsed;
    query_error error;
    ck_assert_msg(!query_parse(oa_cstr(faults[_i].text), test_arena(), &parsed, &error), "%s", faults[_i].text);
    assert_contains(error.cause.message, faults[_i].says);
    ck_assert_msg(error.fault == faults[_i].fault && error.column == faults[_i].column, "%s: fault %d, %s",
                  faults[_i].text, error.fault, error.cause.message);
}
END_TEST

static const char *refusal_of_repeated(const char *piece, size_t times)
{
    oa_buf text = {.arena = test_arena()};
    for (size_t i = 0; i < times; i++)
        oa_buf_puts(&text, piece);
    query parsed;
    query_error error;
    return query_parse(oa_buf_str(&text), test_arena(), &parsed, &error) ? "" : test_format("%s", error.cause.message);
}

START_TEST(limits_are_stated)
{
    ck_assert_str_eq(refusal_of_repeated("a ", QUERY_MAX_VALUES), "");
    assert_contains(refusal_of_repeated("a ", QUERY_MAX_VALUES + 1), "at most 256 words");
    ck_assert_str_eq(refusal_of_repeated("a", QUERY_MAX_BYTES), "");
    assert_contains(refusal_of_repeated("a", QUERY_MAX_BYTES + 1), "at most 4096 bytes");
}
END_TEST

/* Now is 2026-03-31T15:20:00Z. */
static const char *const dates[][2] = {
    {"2026", "2026-01-01T00:00:00Z"},
    {"2026-02", "2026-02-01T00:00:00Z"},
    {"2026-02-03", "2026-02-03T00:00:00Z"},
    {"2026-02-03 09:30", "2026-02-03T09:30:00Z"},
    {"2026-02-03T09:30Z", "2026-02-03T09:30:00Z"},
    {"2026-02-03T09:30+02:00", "2026-02-03T07:30:00Z"},
    {"2026-02-03T09:30:15.250", "2026-02-03T09:30:15.250Z"},
    {"12h", "2026-03-31T03:20:00Z"},
    {"90min", "2026-03-31T13:50:00Z"},
    {"2W", "2026-03-17T15:20:00Z"},
    {"1m", "2026-02-28T15:20:00Z"},
    {"last year", "2025-03-31T15:20:00Z"},
    {" 3 Days ago ", "2026-03-28T15:20:00Z"},
    {"an hour ago", "2026-03-31T14:20:00Z"},
    {"Yesterday", "2026-03-30T00:00:00Z"},
    {"03/04/2026", NULL},
    {"7", NULL},
    {"3 dayz", NULL},
    {"99999999999d", NULL},
    {"", NULL},
};

START_TEST(a_date_is_read_in_utc)
{
    int64_t now, time;
    oa_error error;
    assert_ok(timestamp_parse(OA_STR("2026-03-31T15:20:00Z"), &now, &error), error);
    ck_assert_msg(query_parse_date(oa_cstr(dates[_i][0]), now, &time, &error) == (dates[_i][1] != NULL), "%s",
                  dates[_i][0]);
    if (dates[_i][1])
        assert_str(timestamp_format(time, test_arena()), dates[_i][1]);
}
END_TEST

/* The explanation, once its contract has accepted it. */
static const oa_json *explain(const char *text, const char *member)
{
    search_query_expression_explanation_ast explanation;
    query_error error;
    assert_ok(query_explain(oa_cstr(text), test_arena(), &explanation, &error), error.cause);
    const oa_json *json = search_query_expression_explanation_ast_to_json(&explanation, test_arena());
    assert_ok(oa_validate(&search_query_expression_explanation_ast_descriptor, json, test_arena(), &error.cause),
              error.cause);
    return oa_json_get(json, member);
}

START_TEST(an_explanation_is_the_contracts)
{
    /* clang-format off */
    assert_json(explain("-\"a b\" words:>=5 words between 1 and 2 date < 7d tag:(x|y)", "clauses"), JSON([
        {"kind": "text", "value": "a b", "negated": true, "quoted": true},
        {"kind": "count", "field": "words", "negated": false, "op": ">=", "number": 5},
        {"kind": "count_range", "field": "words", "negated": false, "min_number": 1, "max_number": 2},
        {"kind": "date", "field": "date", "negated": false, "op": "<", "value": "7d"},
        {"kind": "field", "field": "tag", "negated": false, "quoted": false, "value": "(x|y)"}]));
    assert_json(explain("NOT exists action(tool:bash)", "predicate"), JSON(
        {"kind": "not", "child": {"kind": "exists", "unit": "action", "child": {
            "kind": "field", "field": "tool", "op": "=", "values": ["bash"],
            "field_ref": {"scope": "unit", "name": "tool", "source_name": "tool", "unit": "action"}}}}));
    assert_json(explain("~a | messages where role:user | group by type | agg p50:words | offset 1 | limit 2",
                        "plan_description"), JSON([
        "keep the sessions where ~a", "read the messages where role:user", "count them by type", "compute p50_words",
        "sort by count desc", "skip 1", "keep the first 2"]));
    /* clang-format on */
    assert_json(explain("~a AND semantic:b AND seq(tool:a -> tool:b)", "execution_legs"),
                JSON(["sql", "fts", "vector", "sequence"]));
    assert_json(explain("from result-set:recent | count", "unsupported_nodes"), JSON(["ref_operand"]));
    assert_json(explain("flaky", "unsupported_nodes"), "[]");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("query_parse");
    TCase *tests = test_case(suite, "parse");
    tcase_add_loop_test(tests, an_expression_has_its_meaning, 0, OA_COUNT(meanings));
    tcase_add_loop_test(tests, words_take_the_operators_of_fts5, 0, OA_COUNT(operators));
    tcase_add_test(tests, ranking_is_apart_from_filters);
    tcase_add_test(tests, children_are_shown_when_asked_for);
    tcase_add_loop_test(tests, a_fault_has_its_column_and_its_cure, 0, OA_COUNT(faults));
    tcase_add_test(tests, limits_are_stated);
    tcase_add_loop_test(tests, a_date_is_read_in_utc, 0, OA_COUNT(dates));
    tcase_add_test(tests, an_explanation_is_the_contracts);
    return suite;
}
