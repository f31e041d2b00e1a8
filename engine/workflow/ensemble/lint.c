/* What only a Host can check: that the agents and tools which steps name exist, and are granted. */
#include "engine/workflow/ensemble/lint.h"

#include "engine/workflow/ensemble/consent.h"
#include "engine/workflow/ensemble/reader.h"

typedef struct linter {
    reader reader;
    const ensemble_setting *setting;
    ensemble_names agents;
    host_tool_catalog_entry_list catalog;
    ensemble_names tools;
    bool *agents_seen; /* by index in the setting */
    consent consent;
} linter;

/* A grant that the Host lacks is a warning: the Ensemble is sound, and the Host can be started with more. */
static void check_granted(linter *self, const tools_grants *needed, const oa_json *written)
{
    reader *from = &self->reader;
    for (tools_grant_kind kind = GRANTS_FIRST_KIND; kind <= GRANTS_LAST_KIND; kind++) {
        oa_str_list scopes = grants_scopes(needed, kind);
        for (size_t i = 0; i < scopes.count; i++) {
            if (grants_allow(self->setting->grants, kind, scopes.items[i]))
                continue;
            oa_buf flag = {.arena = from->arena};
            grants_quote(&flag, oa_str_format(from->arena, "%s:%.*s", tools_grant_kind_name(kind).ptr,
                                              OA_STR_ARG(scopes.items[i])));
            reader_warn(from, reader_at(from, written), "not_granted", "to run this, start the Host with --grant %s",
                        oa_buf_str(&flag).ptr);
        }
    }
}

static void add_agent(linter *self, const host_agent_spec *spec, const oa_json *written)
{
    tools_grants grants;
    oa_error ignored; /* normalizing the spec has checked them */
    bool has_own = spec && spec->grants && grants_parse(spec->grants, self->reader.arena, &grants, &ignored);
    if (has_own)
        check_granted(self, &grants, written);
    consent_add_agent(&self->consent, spec, has_own ? &grants : NULL);
}

/* Why the file of a listed agent cannot be read; absent if it can. */
static oa_str fault_of(const host_agent_spec *spec)
{
    for (size_t i = 0; i < spec->extra.count; i++)
        if (oa_str_is(spec->extra.items[i].key, "error"))
            return oa_json_string(spec->extra.items[i].value);
    return (oa_str){0};
}

static void check_stored_agent(linter *self, oa_str name, const oa_json *written)
{
    reader *from = &self->reader;
    if (oa_str_is(name, AGENT_DEFAULT_NAME) && ensemble_names_find(self->agents, name) == ENSEMBLE_NONE) {
        add_agent(self, NULL, written);
        return;
    }
    size_t index = reader_look_up(from, reader_at(from, written), "agent", self->agents, name);
    if (index == ENSEMBLE_NONE || self->agents_seen[index])
        return;
    self->agents_seen[index] = true;
    const host_agent_spec *spec = &self->setting->agents.items[index];
    oa_str fault = fault_of(spec);
    if (fault.ptr)
        reader_error(from, reader_at(from, written), "broken_agent", "the agent %s cannot be read: %.*s",
                     reader_quote(from, name), OA_STR_ARG(fault));
    else
        add_agent(self, spec, written);
}

static void check_task(linter *self, const ensemble_task *task, const oa_json *table)
{
    const oa_json *agent = oa_json_get(table, "agent");
    if (task->inline_agent)
        add_agent(self, task->inline_agent, agent);
    else if (task->agent_name.ptr)
        check_stored_agent(self, task->agent_name, agent);
    else if (!agent)
        check_stored_agent(self, OA_STR(AGENT_DEFAULT_NAME), table);
}

static void check_available(linter *self, const host_tool_catalog_entry *entry, const oa_json *written)
{
    reader *from = &self->reader;
    if (entry->state == HOST_TOOL_CATALOG_ENTRY_STATE_DISABLED)
        reader_warn(from, reader_at(from, written), "tool_disabled", "%s is disabled on this Host: %.*s",
                    reader_quote(from, entry->name), OA_STR_ARG(entry->reason));
    else if (entry->state == HOST_TOOL_CATALOG_ENTRY_STATE_LOCKED)
        reader_warn(from, reader_at(from, written), "not_granted", "%s is locked on this Host; to unlock it: %.*s",
                    reader_quote(from, entry->name), OA_STR_ARG(entry->unlock_hint));
}

/* A server that is down is listed as SERVER__*. Nobody can tell which tools it has, so any name may be right. */
static size_t find_tool(linter *self, oa_str name, const oa_json *written)
{
    reader *from = &self->reader;
    oa_str server = tool_server_of(name);
    size_t down = server.ptr
                      ? ensemble_names_find(self->tools, oa_str_format(from->arena, "%.*s__*", OA_STR_ARG(server)))
                      : ENSEMBLE_NONE;
    return down != ENSEMBLE_NONE ? down : reader_look_up(from, reader_at(from, written), "tool", self->tools, name);
}

/* `table` is a tool step or a value gate. */
static void check_call(linter *self, const ensemble_call *call, const oa_json *table)
{
    reader *from = &self->reader;
    const oa_json *written = oa_json_get(table, "tool");
    size_t index = find_tool(self, call->tool, written);
    if (index == ENSEMBLE_NONE)
        return;
    const tool *builtin = tool_find_builtin(call->tool);
    if (builtin)
        reader_check_args(from, builtin->arguments, oa_json_get(table, "args"), written, builtin->name);

    size_t warnings = from->warning_count;
    tools_grants needed = consent_add_call(&self->consent, call, builtin);
    check_granted(self, &needed, written);
    const host_tool_catalog_entry *entry = &self->catalog.items[index];
    if (from->warning_count == warnings || entry->state != HOST_TOOL_CATALOG_ENTRY_STATE_LOCKED)
        check_available(self, entry, written);
}

static void check_probe(linter *self, const ensemble_call *probe, const oa_json *gate)
{
    check_call(self, probe, gate);
    const tool *builtin = tool_find_builtin(probe->tool);
    if (builtin && (builtin->kind == TOOLS_GRANT_KIND_WRITE || oa_json_is_true(oa_json_get(probe->args, "writes"))))
        reader_error(&self->reader, reader_at(&self->reader, oa_json_get(gate, "tool")), "invalid_value",
                     "a value gate calls its tool again and again, so the call must not change anything");
}

static void check_step(linter *self, const ensemble_step *step, const oa_json *table)
{
    if (step->kind == ENSEMBLE_STEP_KIND_TASK)
        check_task(self, &step->task, table);
    else if (step->kind == ENSEMBLE_STEP_KIND_TOOL && step->call.tool.ptr)
        check_call(self, &step->call, table);
    else if (step->kind == ENSEMBLE_STEP_KIND_GATE && step->gate.probe.tool.ptr)
        check_probe(self, &step->gate.probe, oa_json_get(table, "gate"));
}

static oa_str_list named_servers(const ensemble *flow, oa_arena *arena)
{
    oa_str_list servers = {0};
    for (size_t i = 0; i < flow->steps.count; i++) {
        const ensemble_step *step = &flow->steps.items[i];
        if (step->kind != ENSEMBLE_STEP_KIND_TOOL && step->kind != ENSEMBLE_STEP_KIND_GATE)
            continue;
        oa_str name = step->kind == ENSEMBLE_STEP_KIND_TOOL ? step->call.tool : step->gate.probe.tool;
        if (name.ptr && tool_server_of(name).ptr)
            OA_APPEND(arena, &servers, tool_server_of(name));
    }
    return servers;
}

static void index_setting(linter *self, oa_arena *arena)
{
    const ensemble_setting *setting = self->setting;
    for (size_t i = 0; i < setting->agents.count; i++)
        OA_APPEND(arena, &self->agents, {.name = setting->agents.items[i].name, .index = i});
    self->catalog = setting->list_tools(setting->context, named_servers(self->reader.flow, arena), arena);
    for (size_t i = 0; i < self->catalog.count; i++)
        OA_APPEND(arena, &self->tools, {.name = self->catalog.items[i].name, .index = i});
    ensemble_names_sort(&self->agents);
    ensemble_names_sort(&self->tools);
    self->agents_seen = OA_NEW_ARRAY(arena, bool, setting->agents.count);
}

static host_lint_report report_of(reader *from)
{
    ensemble_findings findings = reader_finish(from);
    host_lint_report report = {.ok = from->error_count == 0};
    report.findings.items = OA_NEW_ARRAY(from->arena, const oa_json *, findings.count);
    for (; report.findings.count < findings.count; report.findings.count++)
        report.findings.items[report.findings.count] =
            ensemble_finding_to_json(&findings.items[report.findings.count], from->arena);
    return report;
}

host_lint_report ensemble_lint(oa_str source, oa_str stored_as, const ensemble_setting *setting, oa_arena *arena,
                               ensemble *out)
{
    linter self = {
        .reader = {.arena = arena, .flow = out},
        .setting = setting,
        .consent = {.arena = arena, .flow = out, .host_grants = setting->grants},
    };
    reader_read(&self.reader, source, stored_as);
    index_setting(&self, arena);
    for (size_t i = 0; i < out->steps.count; i++)
        check_step(&self, &out->steps.items[i], &self.reader.step_tables[i]);

    host_lint_report report = report_of(&self.reader);
    if (out->steps.count > 0) {
        ensemble_consent summary = consent_finish(&self.consent);
        report.consent = ensemble_consent_to_json(&summary, arena);
    }
    return report;
}
