/* What lint finds and where, and the consent summary. */
#include "engine/workflow/ensemble/builtins.h"
#include "engine/workflow/ensemble/lint.h"
#include "tests/engine/workflow/ensemble/samples.h"

static host_tool_catalog_entry_list catalog;

static host_tool_catalog_entry_list list_tools(void *context, oa_str_list servers, oa_arena *arena)
{
    (void)context;
    (void)servers;
    (void)arena;
    return catalog;
}

static ensemble_setting setting = {.list_tools = list_tools};

/* clang-format off */
static void set_host(void)
{
    static const char *const agents[] = {
        JSON({"name": "broken", "error": "line 2 is not TOML"}),
        JSON({"name": "scout", "grants": {"read": ["docs"], "network": ["example.com"]}, "approvals": "auto"}),
    };
    static const char *const tools[] = {
        JSON({"name": "read_file", "state": "available"}), JSON({"name": "search", "state": "available"}),
        JSON({"name": "write_file", "state": "available"}), JSON({"name": "run_command", "state": "available"}),
        JSON({"name": "fs__stat", "state": "available"}),
        JSON({"name": "fetch_url", "state": "locked", "unlock_hint": "conifer serve --grant network:HOST"}),
        JSON({"name": "db__query", "state": "disabled", "reason": "its server has died"}),
    };
    static tools_grants grants;
    oa_arena *arena = test_arena();
    oa_error error;
    for (size_t i = 0; i < OA_COUNT(agents); i++)
        assert_ok(host_agent_spec_decode(oa_cstr(agents[i]), arena, OA_PUSH(arena, &setting.agents), &error), error);
    for (size_t i = 0; i < OA_COUNT(tools); i++)
        assert_ok(host_tool_catalog_entry_decode(oa_cstr(tools[i]), arena, OA_PUSH(arena, &catalog), &error),
                  error);
    assert_ok(grants_parse(test_json(JSON({"read": ["."], "write": ["."], "exec": ["git"], "network": ["example.com"],
                                           "mcp": ["*"]})), arena, &grants, &error), error);
    setting.grants = &grants;
}

#define ONE(lines) HEADER STEP("a", lines)
#define GATE(members) ONE("gate = " members)
#define SWITCH(members) "switch = {on = '{{input}}', " members "}"

/* Each has exactly one finding, at its backtick. */
static const struct fault {
    const char *code;
    const char *message;
    const char *source;
    bool is_warning;
} faults[] = {
    {"syntax", "", HEADER "description = `oops\n", false},
    {"syntax", "name", HEADER "name = `'again'\n", false},
    {"missing_key", "\"step\"", "`" HEADER, false},
    {"missing_key", "\"name\"", "`[ensemble]\n" STEP("a", TEXT), false},
    {"unknown_key", "did you mean \"step\"?", HEADER "[[`steps]]\nid = 'a'\n", false},
    {"unknown_key", "did you mean \"name\"?", "[ensemble]\n`nmae = 'sample'\n" STEP("a", TEXT), false},
    {"unknown_key", "did you mean \"text\"?", ONE("`txt = 'x'"), false},
    {"unknown_key", "did you mean \"needs\"?", ONE(TEXT) STEP("b", "`need = ['a']\ntext = '{{steps.a}}'"), false},
    {"unknown_key", "[policy] has no key \"colour\"", ONE(TEXT) "[policy]\n`colour = 1", false},
    {"unknown_key", "did you mean \"persona\"?",
     ONE("task = 'x'\nagent = {name = 'n', description = 'é', `persna = 'y'}"), true},
    {"invalid_value", "must be an array", HEADER "`[step]\nid = 'a'\n", false},
    {"invalid_value", "\"needs\" must be an array", ONE(TEXT) STEP("b", "needs = `'a'\ntext = '{{steps.a}}'"), false},
    {"invalid_value", "\"needs/1\" must be a string", ONE(TEXT) AFTER("'a', `2", "b", TEXT), false},
    {"invalid_value", "\"prompt\", \"auto\", \"deny\"", ONE(TEXT) "[policy]\napprovals = `'yes'", false},
    {"invalid_value", "stamped by a fork", HEADER "origin = `'me'\n" STEP("a", TEXT), false},
    {"reserved_name", "\"runs\"", "[ensemble]\nname = `'runs'\n" STEP("a", TEXT), false},
    {"invalid_name", "a name must", "[ensemble]\nname = `'../up'\n" STEP("a", TEXT), false},
    {"invalid_name", "\"a.b\" is not a name", HEADER "[[step]]\nid = `'a.b'\n" TEXT, false},
    {"newer_version", "version 1 of the format, not 2", HEADER "version = `2\n" STEP("a", TEXT), false},
    {"duplicate_step", "on line 4", ONE(TEXT) "[[step]]\nid = `'a'\n" TEXT, false},
    {"missing_key", "one of \"task\"", HEADER "`" STEP("a", ""), false},
    {"conflicting_keys", "\"task\" or \"text\"", ONE("task = 'x'\n`" TEXT), false},
    {"misplaced_key", "only a task step takes \"agent\"", ONE(TEXT "\n`agent = 'scout'"), false},

    {"invalid_value", "an input must be a table", ONE(TEXT) "[inputs]\nn = `'string'", false},
    {"invalid_value", "\"default\" must be an integer",
     ONE(TEXT) "[inputs.n]\ntype = 'integer'\ndefault = `'1'", false},
    {"invalid_value", "one of 1, 2", ONE(TEXT) "[inputs.n]\ntype = 'integer'\nenum = [1, 2]\ndefault = `3", false},
    {"invalid_value", "each of \"enum\"", ONE(TEXT) "[inputs.n]\ntype = 'string'\nenum = ['a', `2]", false},
    {"unknown_channel", "did you mean \"drafts\"?",
     ONE(TEXT "\nwrites = `'draft'") "[channels.drafts]\nreduce = 'sum'", false},

    {"unknown_step", "did you mean \"collect\"?",
     HEADER STEP("collect", TEXT) AFTER("`'colect'", "b", "text = '{{steps.collect}}'"), false},
    {"cycle", "\"a\" needs \"a\"", ONE("needs = `['a']\n" TEXT), false},
    {"cycle", "\"b\" needs \"a\", which needs \"c\", which needs \"b\"",
     HEADER AFTER("'c'", "a", TEXT) STEP("b", "needs = `['a']\n" TEXT) AFTER("'b'", "c", TEXT), false},
    {"unknown_step", "\"nowhere\"", ONE(SWITCH("cases = {x = `'nowhere'}")), false},
    {"invalid_case", "itself", ONE(SWITCH("cases = {x = `'a'}")), false},
    {"invalid_case", "does not lead to it", ONE(TEXT) STEP("b", SWITCH("cases = {x = `'a'}")), false},
    {"invalid_value", "at least one case", ONE(SWITCH("cases = `{}")), false},
    {"missing_case", "\"2\" has no case", ONE("switch = {on = '{{inputs.n}}', cases = `{1 = 'b'}}") STEP("b", TEXT)
     "[inputs.n]\ntype = 'integer'\nenum = [1, 2]", true},
    {"outside_schedule", "\"a\" schedules", GATE("{kind = 'time', every = '1h'}") "`" STEP("b", TEXT), false},

    {"unknown_input", "\"since\"", ONE("text = 'déjà `{{inputs.since}}'"), false},
    {"unknown_step", "\"b\"", ONE("task = '''\nFirst line.\n  `{{steps.b}}'''"), false},
    {"unknown_channel", "\"c\"", ONE("tool = 'fs__stat'\nargs = {a = [{b = '`{{channels.c}}'}]}"), false},
    {"unknown_input", "\"n\"", GATE("{kind = 'event', name = '`{{inputs.n}}'}"), false},
    {"unknown_field", "did you mean \"verdict\"?", GATE("{kind = 'input', inputs.verdict.type = 'string'}")
     AFTER("'a'", "b", "text = '`{{steps.a.verdit}}'"), false},
    {"invalid_reference", "write {{{{", ONE("text = 'a `{{step.a}}'"), false},
    {"invalid_reference", "\"{{input\"", ONE("text = '`{{input'"), false},
    {"missing_need", "\"a\" does not run before", ONE(TEXT) STEP("b", "text = '`{{steps.a}}'"), false},
    {"missing_need", "\"a\" does not run before", ONE("text = '`{{steps.a}}'"), false},

    {"invalid_value", "\"input\", \"time\", \"event\", \"value\"", GATE("{kind = `'human'}"), false},
    {"missing_key", "\"after\", \"at\" and \"every\"", GATE("`{kind = 'time'}"), false},
    {"missing_key", "\"name\"", GATE("`{kind = 'event'}"), false},
    {"missing_key", "\"matches\"", GATE("`{kind = 'value', tool = 'fs__stat'}"), false},
    {"conflicting_keys", "\"after\" or \"at\"", GATE("{kind = 'time', after = '1h', `at = '09:00'}"), false},
    {"misplaced_key", "only a time gate", GATE("{kind = 'input', `after = '1h'}"), false},
    {"invalid_value", "not a duration", GATE("{kind = 'time', after = `'90'}"), false},
    {"invalid_value", "longer than zero", GATE("{kind = 'time', every = `'0s'}"), false},
    {"invalid_value", "\"at\": write a time of day such as 09:00", GATE("{kind = 'time', at = `'9am'}"), false},
    {"invalid_value", "\"at\": \"2026-01-01T09:00:00\" has no time zone", GATE("{kind = 'time', at = `2026-01-01T09:00:00}"), false},
    {"invalid_value", "such as 09:00", GATE("{kind = 'time', at = `'9:00 pm'}"), false},
    {"invalid_value", "regular expression", GATE("{kind = 'value', tool = 'fs__stat', matches = `'('}"), false},
    {"invalid_value", "must not change anything",
     GATE("{kind = 'value', tool = `'write_file', args = {path = 'a', content = ''}, matches = ''}"), false},

    {"unknown_agent", "did you mean \"scout\"?", ONE("task = 'x'\nagent = `'scuot'"), false},
    {"broken_agent", "line 2 is not TOML", ONE("task = 'x'\nagent = `'broken'"), false},
    {"missing_key", "an agent needs the key \"name\"", ONE("task = 'x'\nagent = `{persona = 'y'}"), false},
    {"invalid_value", "\"agent/grants/raed\"",
     ONE("task = 'x'\nagent = {name = 'n', grants = {raed = `['.']}}"), false},
    {"not_granted", "--grant exec:make", ONE("task = 'x'\nagent = `{name = 'n', grants.exec = ['make']}"), true},
    {"unknown_tool", "did you mean \"read_file\"?", ONE("tool = `'readfile'"), false},
    {"missing_key", "read_file needs the key \"path\"", ONE("tool = `'read_file'"), false},
    {"unknown_key", "did you mean \"path\"?", ONE("tool = 'read_file'\nargs = {`pth = 'a'}"), false},
    {"invalid_value", "\"from_line\" must be an integer",
     ONE("tool = 'read_file'\nargs = {path = 'a', from_line = `'{{input}}'}"), false},
    {"not_granted", "--grant exec:make", ONE("tool = `'run_command'\nargs.argv = ['make']"), true},
    {"not_granted", "network:HOST", ONE("tool = `'fetch_url'\nargs.url = '{{input}}'"), true},
    {"tool_disabled", "its server has died", ONE("tool = `'db__query'"), true},
};

static const char *const sound[] = {
    ONE("task = '{{input}}'"),
    ONE("task = 'x'\nagent = 'default'\nmodel = 'small'\nendpoint = {kind = 'id', value = 'host:local'}"),
    ONE("tool = 'read_file'\nargs = {path = 'a', from_line = '{{inputs.n | json}}'}") "[inputs.n]\ntype = 'integer'",
    ONE("text = '{{steps.a}} {{steps.b}} {{{{plain}}'") AFTER("'a'", "b", TEXT)
        AFTER("'b'", "c", SWITCH("cases = {x = 'a'}")),
    HEADER STEP("résumé", TEXT) AFTER("'résumé'", "2nd", "text = '{{steps.résumé.any.field}}'"),
};
/* clang-format on */

static host_lint_report lint(const char *source)
{
    ensemble flow;
    return ensemble_lint(oa_cstr(source), (oa_str){0}, &setting, test_arena(), &flow);
}

static const char *show(host_lint_report report)
{
    return host_lint_report_encode(&report, test_arena()).ptr;
}

static ensemble_finding finding_in(host_lint_report report, size_t index)
{
    ensemble_finding finding;
    oa_error error;
    assert_ok(ensemble_finding_from_json(report.findings.items[index], test_arena(), &finding, &error), error);
    return finding;
}

static void assert_found(const struct fault *fault, const char *start, const char *line_end)
{
    oa_buf source = {.arena = test_arena()};
    oa_buf_puts(&source, start);
    int line = 1, column = 1;
    const char *mark = strchr(fault->source, '`');
    for (const char *next = fault->source; *next; next++) {
        if (next < mark) {
            line += *next == '\n';
            column = *next == '\n' ? 1 : column + ((*next & 0xC0) != 0x80);
        }
        oa_buf_add(&source, *next == '\n' ? oa_cstr(line_end) : (oa_str){next, next != mark});
    }
    host_lint_report report = lint(oa_buf_str(&source).ptr);
    ck_assert_msg(report.findings.count == 1 && report.ok == fault->is_warning, "%s", show(report));
    ensemble_finding finding = finding_in(report, 0);
    ck_assert_msg(oa_str_is(finding.code, fault->code) && finding.line == line && finding.column == column,
                  "wanted %s at %d:%d, not %s", fault->code, line, column, show(report));
    assert_contains(finding.message.ptr, fault->message);
}

START_TEST(a_fault_is_reported_once_at_its_place)
{
    assert_found(&faults[_i], "", "\n");
    assert_found(&faults[_i], "\xEF\xBB\xBF", "\r\n");
}
END_TEST

START_TEST(a_sound_ensemble_has_no_findings)
{
    host_lint_report report = lint(sound[_i]);
    ck_assert_msg(report.ok && report.findings.count == 0, "%s", show(report));
}
END_TEST

START_TEST(everything_is_reported_at_once_in_the_order_of_the_file)
{
    host_lint_report report =
        lint("[ensemble]\nname = 'fork'\nversion = 9\ndescripton = ''\n"
             "[[step]]\nid = 'a'\nneeds = ['b', 'ghost']\ntask = '{{inputs.n}}'\nagent = 'nobody'\n"
             "[[step]]\nid = 'b'\nneeds = ['a']\ntool = 'teleport'\nretries = -1\n");
    oa_buf found = {.arena = test_arena()};
    for (size_t i = 0; i < report.findings.count; i++)
        oa_buf_printf(&found, "%d:%s ", (int)finding_in(report, i).line, finding_in(report, i).code.ptr);
    assert_str(oa_buf_str(&found), "2:reserved_name 3:newer_version 4:unknown_key 7:unknown_step 8:unknown_input "
                                   "9:unknown_agent 12:cycle 13:unknown_tool 14:invalid_value ");
}
END_TEST

START_TEST(findings_and_sources_are_bounded)
{
    oa_buf source = {.arena = test_arena()};
    oa_buf_puts(&source, HEADER);
    for (int i = 0; i < 5000; i++)
        oa_buf_printf(&source, STEP("s%d", "text = '{{steps.t%d}}'"), i, i);
    host_lint_report report = lint(oa_buf_str(&source).ptr);
    ck_assert_uint_eq(report.findings.count, 1001);
    assert_str(finding_in(report, 1000).code, "too_many");

    report = lint(test_format("%s#%*s", sound[0], 1 << 20, ""));
    ck_assert(!report.ok);
    assert_str(finding_in(report, 0).code, "too_large");
}
END_TEST

static const char *consent_to(const char *source, const char *member)
{
    host_lint_report report = lint(source);
    ck_assert_msg(report.ok, "%s", show(report));
    return oa_json_text(member ? oa_json_get(report.consent, member) : report.consent, test_arena()).ptr;
}

START_TEST(consent_is_the_union_of_what_the_steps_may_do)
{
    /* clang-format off */
    const char *source = HEADER
        STEP("a", "task = 'x'\nagent = 'scout'")
        STEP("b", "task = 'x'\nagent = {name = 'editor', grants = {read = ['docs', 'src'], write = ['src']}}")
        STEP("c", "tool = 'write_file'\nargs = {path = './NOTES.md', content = '{{input}}'}")
        STEP("d", "gate = {kind = 'value', tool = 'fs__stat', matches = ''}")
        STEP("e", "task = 'x'\nagent = 'scout'");
    assert_json(test_json(consent_to(source, NULL)), JSON({
        "steps": 5, "agents": ["editor", "scout"], "tools": ["fs__stat", "write_file"], "reads": ["docs", "src"],
        "writes": ["NOTES.md", "src"], "network": ["example.com"], "exec": [], "mcp": ["fs"], "observe": [],
        "archive": [], "approvals": "auto"}));
    /* clang-format on */
}
END_TEST

START_TEST(consent_takes_the_hosts_grants_where_a_step_leaves_them_open)
{
    ck_assert_str_eq(consent_to(ONE(TEXT), "writes"), "[]");
    ck_assert_str_eq(consent_to(ONE("task = 'x'"), "exec"), "[\"git\"]");
    ck_assert_str_eq(consent_to(ONE("task = 'x'\nagent = {name = 'n', grants = {}}"), "exec"), "[]");
    ck_assert_str_eq(consent_to(ONE("tool = 'write_file'\nargs = {path = '{{input}}', content = ''}"), "writes"),
                     "[\".\"]");
    ck_assert_str_eq(consent_to(ONE("tool = 'run_command'\nargs.argv = ['git']"), "reads"), "[\".\"]");
    ck_assert_str_eq(consent_to(ONE("tool = 'run_command'\nargs.argv = ['git']"), "writes"), "[]");
    ck_assert_str_eq(consent_to(ONE("tool = 'run_command'\nargs = {argv = ['git'], writes = true}"), "writes"),
                     "[\".\"]");
    ck_assert_str_eq(consent_to(ONE("task = 'x'\nagent = 'scout'") "[policy]\napprovals = 'deny'", "approvals"),
                     "\"deny\"");
}
END_TEST

START_TEST(every_builtin_is_sound_with_no_stored_agents)
{
    setting.agents.count = 0;
    size_t count = 0;
    for (; ensemble_builtin_sources[count]; count++) {
        host_lint_report report = lint(ensemble_builtin_sources[count]);
        ck_assert_msg(report.ok && report.findings.count == 0, "%s", show(report));
    }
    ck_assert_uint_ge(count, 3);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ensemble_lint");
    TCase *cases = test_case(suite, "lint");
    tcase_add_checked_fixture(cases, set_host, NULL);
    tcase_add_loop_test(cases, a_fault_is_reported_once_at_its_place, 0, OA_COUNT(faults));
    tcase_add_loop_test(cases, a_sound_ensemble_has_no_findings, 0, OA_COUNT(sound));
    tcase_add_test(cases, everything_is_reported_at_once_in_the_order_of_the_file);
    tcase_add_test(cases, findings_and_sources_are_bounded);
    tcase_add_test(cases, consent_is_the_union_of_what_the_steps_may_do);
    tcase_add_test(cases, consent_takes_the_hosts_grants_where_a_step_leaves_them_open);
    tcase_add_test(cases, every_builtin_is_sound_with_no_stored_agents);
    return suite;
}
