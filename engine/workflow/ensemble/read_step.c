/* Reading each [[step]] by itself. link.c then joins them. */
#include "engine/workflow/ensemble/reader.h"

#define FIRST_KIND ENSEMBLE_STEP_KIND_TASK
#define LAST_KIND ENSEMBLE_STEP_KIND_SWITCH

/* A step's kind is named for the key that it has. 0 if it has none. */
static ensemble_step_kind read_kind(reader *self, const oa_json *table)
{
    ensemble_step_kind found = 0;
    for (ensemble_step_kind kind = FIRST_KIND; kind <= LAST_KIND; kind++) {
        const oa_json *value = oa_json_find(table, ensemble_step_kind_name(kind));
        if (value && found)
            reader_error(self, reader_at_key(self, value), "conflicting_keys", "a step has either \"%s\" or \"%s\"",
                         ensemble_step_kind_name(found).ptr, ensemble_step_kind_name(kind).ptr);
        else if (value)
            found = kind;
    }
    return found;
}

static const host_agent_spec *read_inline_agent(reader *self, const oa_json *table)
{
    host_agent_spec *spec = OA_NEW(self->arena, host_agent_spec);
    reader_bind(self, &host_agent_spec_descriptor, table, "an agent", spec);
    if (!spec->name.ptr)
        return NULL;
    oa_error error = {0};
    if (agent_spec_normalize(spec, self->arena, &error))
        return spec;
    reader_add_violations(self, table, OA_STR("agent"), error.violations);
    return NULL;
}

static void read_task(reader *self, const ensemble_step_table *table, ensemble_task *task)
{
    *task = (ensemble_task){.prompt = table->task, .agent_name = oa_json_string(table->agent)};
    if (oa_json_is(table->agent, OA_JSON_OBJECT))
        task->inline_agent = read_inline_agent(self, table->agent);
    else if (table->agent && !task->agent_name.ptr)
        reader_error(self, reader_at(self, table->agent), "invalid_value",
                     "\"agent\" must be a stored agent's name or a table");

    ensemble_endpoint_table endpoint = {0};
    if (table->endpoint)
        reader_bind(self, &ensemble_endpoint_table_descriptor, table->endpoint, "an endpoint", &endpoint);
    task->placement = (agent_placement){
        .model = table->model,
        .hint_kind = ensemble_endpoint_table_kind_name(endpoint.kind),
        .hint_value = endpoint.value,
    };
}

/* Its arms name steps that may not have been read yet, so they are left to link.c. */
static void read_switch(reader *self, const oa_json *json, ensemble_switch *choice)
{
    ensemble_switch_table table = {0};
    self->tangled |= !reader_bind(self, &ensemble_switch_table_descriptor, json, "a switch", &table);
    choice->on = table.on;
    if (table.cases && table.cases->object.count == 0)
        reader_error(self, reader_at(self, table.cases), "invalid_value", "a switch needs at least one case");
}

static void read_action(reader *self, const ensemble_step_table *table, ensemble_step *step)
{
    static const oa_json no_args = {.kind = OA_JSON_OBJECT};
    if (step->kind == ENSEMBLE_STEP_KIND_TASK)
        read_task(self, table, &step->task);
    else if (step->kind == ENSEMBLE_STEP_KIND_TOOL)
        step->call = (ensemble_call){.tool = table->tool, .args = table->args ? table->args : &no_args};
    else if (step->kind == ENSEMBLE_STEP_KIND_TEXT)
        step->text = table->text;
    else if (step->kind == ENSEMBLE_STEP_KIND_GATE && table->gate)
        reader_read_gate(self, table->gate, &step->gate);
    else if (step->kind == ENSEMBLE_STEP_KIND_SWITCH && table->switch_)
        read_switch(self, table->switch_, &step->choice);
}

static void refuse_misplaced_keys(reader *self, const oa_json *table)
{
    if (!oa_json_get(table, "task"))
        reader_refuse_keys(self, table, (const char *[]){"agent", "model", "endpoint", NULL}, "a task step");
    if (!oa_json_get(table, "tool"))
        reader_refuse_keys(self, table, (const char *[]){"args", NULL}, "a tool step");
    if (oa_json_get(table, "switch"))
        reader_refuse_keys(self, table, (const char *[]){"writes", NULL}, "a step with an output");
}

static ensemble_step read_step(reader *self, const oa_json *json, int retries)
{
    ensemble_step_table table = {0};
    bool keys_are_right = reader_bind(self, &ensemble_step_table_descriptor, json, "a step", &table);
    self->tangled |= !keys_are_right || (oa_json_get(json, "needs") && !table.needs.items);
    ensemble_step step = {
        .id = table.id,
        .description = table.description,
        .kind = read_kind(self, json),
        .writes = ENSEMBLE_NONE,
        .retries = table.retries.set ? (int)table.retries.value : retries,
    };
    if (step.kind)
        refuse_misplaced_keys(self, json);
    else if (keys_are_right)
        reader_error(self, reader_at(self, json), "missing_key",
                     "a step needs one of \"task\", \"tool\", \"text\", \"gate\" and \"switch\"");
    if (table.id.ptr)
        reader_check_name(self, reader_at(self, oa_json_get(json, "id")), table.id);
    if (table.writes.ptr)
        step.writes = reader_look_up(self, reader_at(self, oa_json_get(json, "writes")), "channel",
                                     self->flow->channels.names, table.writes);
    read_action(self, &table, &step);
    return step;
}

static toml_position at_id(const reader *self, const ensemble_name *name)
{
    return reader_at(self, oa_json_get(&self->step_tables[name->index], "id"));
}

/* Sorts the ids, and keeps the first step of each. */
static void index_steps(reader *self, ensemble_names *ids)
{
    ensemble_names_sort(ids);
    size_t kept = 0;
    for (size_t i = 0; i < ids->count; i++) {
        const ensemble_name *id = &ids->items[i];
        if (kept == 0 || !oa_str_equal(ids->items[kept - 1].name, id->name)) {
            ids->items[kept++] = *id;
            continue;
        }
        self->tangled = true;
        reader_error(self, at_id(self, id), "duplicate_step", "the step on line %d already has the id %s",
                     at_id(self, &ids->items[kept - 1]).line, reader_quote(self, id->name));
    }
    ids->count = kept;
}

void reader_read_steps(reader *self, const oa_json *tables, int retries)
{
    ensemble *flow = self->flow;
    oa_json_array array = oa_json_items(tables);
    if (array.count > ENSEMBLE_MAX_STEPS) {
        reader_error(self, reader_at(self, &array.items[ENSEMBLE_MAX_STEPS]), "too_large",
                     "an Ensemble has at most %d steps", ENSEMBLE_MAX_STEPS);
        return;
    }
    self->step_tables = array.items;
    flow->steps.items = OA_NEW_ARRAY(self->arena, ensemble_step, array.count);
    flow->steps.count = array.count;
    for (size_t i = 0; i < array.count; i++) {
        flow->steps.items[i] = read_step(self, &array.items[i], retries);
        if (flow->steps.items[i].id.ptr)
            OA_APPEND(self->arena, &flow->steps.names, {.name = flow->steps.items[i].id, .index = i});
    }
    index_steps(self, &flow->steps.names);
}
