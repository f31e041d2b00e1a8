/* What a valid Ensemble becomes. */
#include "engine/workflow/ensemble/outline.h"
#include "tests/engine/workflow/ensemble/samples.h"

#include <stdlib.h>
#include <time.h>

#define HOUR INT64_C(3600000)
#define NEW_YEAR INT64_C(1767225600000) /* 2026-01-01T00:00:00Z */

static const char with_inline_tables[] =
    "[ensemble]\n"
    "name = \"notes\"\n"
    "description = \"Déjà vu\"\n"
    "[inputs]\n"
    "since = { type = \"string\", default = \"7d\" }\n"
    "[policy]\n"
    "approvals = \"auto\"\n"
    "retries = 2\n"
    "[channels]\n"
    "drafts = { reduce = \"append\" }\n"
    "[[step]]\n"
    "id = \"collect\"\n"
    "tool = \"read_file\"\n"
    "args = { path = \"{{inputs.since}}.log\" }\n"
    "[[step]]\n"
    "id = \"draft\"\n"
    "needs = [\"collect\"]\n"
    "agent = { name = \"writer\", system = \"Be terse.\" }\n"
    "task = \"Notes for:\\n{{steps.collect}}\"\n"
    "writes = \"drafts\"\n"
    "retries = 0\n"
    "[[step]]\n"
    "id = \"review\"\n"
    "needs = [\"draft\"]\n"
    "gate = { kind = \"input\", inputs = { verdict = { type = \"string\", enum = [\"ship\", \"redo\"] } } }\n"
    "[[step]]\n"
    "id = \"route\"\n"
    "needs = [\"review\"]\n"
    "switch = { on = \"{{steps.review.verdict}}\", cases = { ship = \"save\", redo = \"draft\" } }\n"
    "[[step]]\n"
    "id = \"save\"\n"
    "needs = [\"route\"]\n"
    "text = \"{{channels.drafts}}\"\n";

static const char as_windows_saves_it[] = "\xEF\xBB\xBF# Notes\r\n"
                                          "ensemble.name = 'notes'   # the file's name\r\n"
                                          "ensemble.description = 'Déjà vu'\r\n"
                                          "policy = { approvals = 'auto', retries = 2 }\r\n"
                                          "\r\n"
                                          "[inputs.since]\r\n\ttype = 'string'\r\n\tdefault = '7d'\r\n"
                                          "[[step]]\r\n'id' = 'collect'\r\ntool = 'read_file'\r\n"
                                          "args.path = '{{inputs.since}}.log'\r\n"
                                          "[[step]]\r\nid = 'draft'\r\nneeds = [\r\n  'collect', # first\r\n]\r\n"
                                          "task = '''\r\nNotes for:\r\n{{steps.collect}}'''\r\n"
                                          "writes = 'drafts'\r\nretries = 0\r\n"
                                          "[step.agent]\r\nname = 'writer'\r\npersona = 'Be terse.'\r\n"
                                          "[[step]]\r\nid = 'review'\r\nneeds = ['draft']\r\n"
                                          "[step.gate]\r\nkind = 'input'\r\n"
                                          "[step.gate.inputs.verdict]\r\ntype = 'string'\r\nenum = ['ship', 'redo']\r\n"
                                          "[[step]]\r\nid = 'route'\r\nneeds = ['review']\r\n"
                                          "[step.switch]\r\non = '{{ steps.review.verdict }}'\r\n"
                                          "[step.switch.cases]\r\nship = 'save'\r\nredo = 'draft'\r\n"
                                          "[[step]]\r\nid = 'save'\r\nneeds = ['route']\r\n"
                                          "text = '{{channels.drafts}}'\r\n"
                                          "[channels.drafts]\r\nreduce = 'append'";

static const char *const spellings[] = {with_inline_tables, as_windows_saves_it};

static const char *ids(const ensemble *flow, ensemble_indexes steps)
{
    oa_buf text = {.arena = test_arena()};
    for (size_t i = 0; i < steps.count; i++)
        oa_buf_printf(&text, "%s%.*s", i > 0 ? " " : "", OA_STR_ARG(flow->steps.items[steps.items[i]].id));
    return oa_buf_str(&text).ptr;
}

START_TEST(every_spelling_gives_the_same_steps)
{
    ensemble flow = parse_sample(spellings[_i]);
    ck_assert_ptr_eq(flow.source.ptr, spellings[_i]);
    assert_str(flow.header.description, "Déjà vu");
    ck_assert_int_eq(flow.header.version.value, 1);
    ck_assert_int_eq(flow.approvals, AGENT_APPROVALS_AUTO);
    ck_assert_int_eq(flow.max_supersteps, 105);
    ck_assert_uint_eq(flow.entry_gate, ENSEMBLE_NONE);
    ck_assert_int_eq(flow.channels.items[0].reduce, ENSEMBLE_REDUCER_APPEND);

    const ensemble_step *collect = &flow.steps.items[0];
    assert_json(collect->call.args, JSON({"path" : "{{inputs.since}}.log"}));
    ck_assert_int_eq(collect->retries, 2);
    ck_assert_uint_eq(collect->writes, ENSEMBLE_NONE);

    const ensemble_step *draft = &flow.steps.items[ensemble_names_find(flow.steps.names, OA_STR("draft"))];
    assert_str(draft->task.prompt, "Notes for:\n{{steps.collect}}");
    assert_str(draft->task.inline_agent->persona, "Be terse.");
    ck_assert_int_eq(draft->retries, 0);
    ck_assert_uint_eq(draft->writes, 0);
    ck_assert_str_eq(ids(&flow, draft->needs), "collect");
    ck_assert_str_eq(ids(&flow, flow.steps.items[3].dependents), "save");
}
END_TEST

START_TEST(every_spelling_gives_the_same_outline)
{
    ensemble flow = parse_sample(spellings[_i]);
    host_ensemble described = ensemble_describe(&flow, test_arena());
    const oa_json *json = host_ensemble_to_json(&described, test_arena());
    assert_str(oa_json_string(oa_json_get(json, "source")), spellings[_i]);
    /* clang-format off */
    assert_json(oa_json_get(json, "steps"), JSON([
        {"id": "collect", "kind": "tool", "tool": "read_file"}, {"id": "draft", "kind": "task", "agent": "writer"},
        {"id": "review", "kind": "gate", "gate": "input"}, {"id": "route", "kind": "switch"},
        {"id": "save", "kind": "text"}]));
    assert_json(oa_json_get(json, "edges"), JSON([
        {"from": "collect", "to": "draft", "kind": "needs"}, {"from": "draft", "to": "review", "kind": "needs"},
        {"from": "review", "to": "route", "kind": "needs"},
        {"from": "route", "to": "save", "kind": "case", "when": "ship"},
        {"from": "route", "to": "draft", "kind": "loop", "when": "redo"}]));
    /* clang-format on */
}
END_TEST

START_TEST(steps_are_ordered_by_their_needs_and_then_as_written)
{
    ensemble flow = parse_sample(HEADER AFTER("'b', 'a', 'b'", "last", TEXT) STEP("a", TEXT) AFTER("'a'", "b", TEXT)
                                     STEP("apart", TEXT));
    ck_assert_str_eq(ids(&flow, flow.order), "a b last apart");
    ck_assert_str_eq(ids(&flow, flow.steps.items[0].needs), "b a");
    ck_assert_str_eq(ids(&flow, flow.steps.items[1].dependents), "last b");
    ck_assert_uint_eq(flow.steps.items[0].rank, 2);
}
END_TEST

START_TEST(a_case_leads_on_without_a_need_and_loops_through_other_cases)
{
    ensemble flow =
        parse_sample(HEADER STEP("start", TEXT) AFTER("'start'", "one", "switch = {on = 'x', cases = {x = 'two'}}")
                         STEP("two", "switch = {on = 'x', cases = {x = 'start'}, default = 'end'}") STEP("end", TEXT));
    ck_assert_str_eq(ids(&flow, flow.steps.items[2].needs), "one");
    ck_assert_str_eq(ids(&flow, flow.steps.items[3].needs), "two");
    ck_assert_uint_eq(flow.steps.items[0].needs.count, 0);
    ck_assert(flow.steps.items[2].choice.arms.items[0].loops);
    ck_assert(!flow.steps.items[2].choice.arms.items[1].loops);
}
END_TEST

START_TEST(a_loop_is_found_by_needs_however_the_steps_are_written)
{
    ensemble flow = parse_sample(HEADER AFTER("'route'", "end", TEXT) AFTER(
        "'work'", "route", "switch = {on = 'x', cases = {again = 'work', done = 'end'}}") STEP("work", TEXT));
    ck_assert_str_eq(ids(&flow, flow.order), "work route end");
    ck_assert(flow.steps.items[1].choice.arms.items[0].loops);
    ck_assert(!flow.steps.items[1].choice.arms.items[1].loops);
}
END_TEST

START_TEST(a_switch_matches_exactly_then_in_any_case_then_by_default)
{
    ensemble flow =
        parse_sample(HEADER STEP("s", "switch = {on = 'x', cases = {yes = 'a', YES = 'b', '' = 'a'}, default = 'b'}")
                         STEP("a", "switch = {on = 'x', cases = {yes = 'b'}}") STEP("b", TEXT));
    const ensemble_switch *choice = &flow.steps.items[0].choice;
    ck_assert_ptr_eq(ensemble_switch_choose(choice, OA_STR(" YES\n")), &choice->arms.items[1]);
    ck_assert_ptr_eq(ensemble_switch_choose(choice, OA_STR("Yes")), &choice->arms.items[0]);
    ck_assert_ptr_eq(ensemble_switch_choose(choice, OA_STR("\n")), &choice->arms.items[2]);
    ck_assert_ptr_eq(ensemble_switch_choose(choice, OA_STR("yes!")), &choice->arms.items[3]);
    ck_assert_ptr_null(ensemble_switch_choose(&flow.steps.items[1].choice, OA_STR("no")));
}
END_TEST

static ensemble_gate gate_of(const char *members)
{
    return parse_sample(test_format(HEADER STEP("g", "gate = {%s}"), members)).steps.items[0].gate;
}

static int64_t due(const char *timing, int64_t now)
{
    ensemble_gate gate = gate_of(test_format("kind = 'time', %s", timing));
    return ensemble_gate_due(&gate, now);
}

START_TEST(time_gates_are_due_when_they_say)
{
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    tzset();
    ck_assert_int_eq(due("after = '1h30m'", NEW_YEAR), NEW_YEAR + HOUR * 3 / 2);
    ck_assert_int_eq(due("every = '1d'", NEW_YEAR), NEW_YEAR + 24 * HOUR);
    ck_assert_int_eq(due("at = '2026-01-01T05:00:00+02:00'", 0), NEW_YEAR + 3 * HOUR);
    ck_assert_int_eq(due("at = 2026-01-01T03:00:00Z", 0), NEW_YEAR + 3 * HOUR);
    ck_assert_int_eq(due("at = '9:00'", NEW_YEAR), NEW_YEAR + 8 * HOUR);
    ck_assert_int_eq(due("at = 09:00:30", NEW_YEAR), NEW_YEAR + 8 * HOUR + 30000);
    ck_assert_int_eq(due("at = '09:00'", NEW_YEAR + 8 * HOUR), NEW_YEAR + 32 * HOUR);

    int64_t eve_of_summer_time = NEW_YEAR + (86 * 24 + 8) * HOUR; /* 28 March, 09:00 */
    ck_assert_int_eq(due("at = '09:00'", eve_of_summer_time), eve_of_summer_time + 23 * HOUR);
}
END_TEST

START_TEST(a_value_gate_searches_the_trimmed_result)
{
    ensemble_gate gate = gate_of("kind = 'value', tool = 'list_dir', matches = '^(ready|done)$'");
    assert_json(gate.probe.args, "{}");
    ck_assert(ensemble_gate_matches(&gate, OA_STR("ready\n")));
    ck_assert(!ensemble_gate_matches(&gate, OA_STR("not ready")));
}
END_TEST

START_TEST(only_a_first_step_is_the_entry_gate)
{
#define EVERY "gate = {kind = 'time', every = '1h'}"
    ck_assert_uint_eq(parse_sample(HEADER AFTER("'tick'", "a", TEXT) STEP("tick", EVERY)).entry_gate, 1);
    ck_assert_uint_eq(parse_sample(HEADER STEP("a", TEXT) AFTER("'a'", "tick", EVERY)).entry_gate, ENSEMBLE_NONE);
}
END_TEST

/* Each step needs the one that is written after it, and reads one far behind it. */
static oa_str chain(int count, int reach)
{
    oa_buf source = {.arena = test_arena()};
    oa_buf_puts(&source, "ensemble.name='chain'\nstep=[\n");
    for (int i = count - 1; i > 0; i--)
        oa_buf_printf(&source, "{id='%x',needs=['%x'],text='{{steps.%x}}'},\n", i, i - 1, i == 300 ? reach : i / 2);
    oa_buf_puts(&source, "{id='0',text=''}]");
    return oa_buf_str(&source);
}

START_TEST(the_longest_chain_parses_and_a_longer_one_is_refused)
{
    ensemble flow = parse_sample(chain(ENSEMBLE_MAX_STEPS, 299).ptr);
    ck_assert_uint_eq(flow.order.count, ENSEMBLE_MAX_STEPS);
    ck_assert_uint_eq(flow.order.items[0], ENSEMBLE_MAX_STEPS - 1);

    oa_error error;
    ck_assert(!ensemble_parse(chain(ENSEMBLE_MAX_STEPS + 1, 299), test_arena(), &flow, &error));
    assert_contains(error.message, "at most 20000 steps");
    ck_assert(!ensemble_parse(chain(400, 301), test_arena(), &flow, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_INVALID);
    ck_assert_str_eq(error.message, "line 102, column 31: \"12d\" does not run before this step; add it to \"needs\"");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ensemble_parse");
    TCase *cases = test_case(suite, "parse");
    tcase_add_loop_test(cases, every_spelling_gives_the_same_steps, 0, OA_COUNT(spellings));
    tcase_add_loop_test(cases, every_spelling_gives_the_same_outline, 0, OA_COUNT(spellings));
    tcase_add_test(cases, steps_are_ordered_by_their_needs_and_then_as_written);
    tcase_add_test(cases, a_case_leads_on_without_a_need_and_loops_through_other_cases);
    tcase_add_test(cases, a_loop_is_found_by_needs_however_the_steps_are_written);
    tcase_add_test(cases, a_switch_matches_exactly_then_in_any_case_then_by_default);
    tcase_add_test(cases, time_gates_are_due_when_they_say);
    tcase_add_test(cases, a_value_gate_searches_the_trimmed_result);
    tcase_add_test(cases, only_a_first_step_is_the_entry_gate);
    tcase_add_test(cases, the_longest_chain_parses_and_a_longer_one_is_refused);
    return suite;
}
