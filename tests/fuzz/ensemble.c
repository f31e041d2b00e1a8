/* Ensembles, and the templates of their text steps. */
#include "engine/agent/agents.h"
#include "engine/engine.h"
#include "engine/tools/tools.h"
#include "engine/workflow/ensemble/lint.h"
#include "engine/workflow/ensemble/template.h"
#include "tests/fuzz/fuzz.h"

static ensemble_setting setting;

static host_tool_catalog_entry_list list_tools(void *tools, oa_str_list servers, oa_arena *arena)
{
    return toolbox_catalog_of(tools, servers, arena);
}

void fuzz_open(oa_arena *arena)
{
    engine *host = fuzz_engine(arena);
    setting = (ensemble_setting){.grants = host->grants, .list_tools = list_tools, .context = host->toolbox};
    oa_error error;
    fuzz_require(agents_list(host->agents, arena, &setting.agents, &error), error.message);
}

static const oa_json *const *all_of(const oa_json *value, size_t count, oa_arena *arena)
{
    const oa_json **values = OA_NEW_ARRAY(arena, const oa_json *, count);
    for (size_t i = 0; i < count; i++)
        values[i] = value;
    return values;
}

bool fuzz_one(oa_str input, oa_arena *arena)
{
    ensemble flow;
    if (!ensemble_lint(input, (oa_str){0}, &setting, arena, &flow).ok)
        return false;
    oa_error error;
    const oa_json *output = oa_json_parse(OA_STR("{\"a\": {\"b\": [1, \"two\"]}, \"word\": null}"), arena, &error);
    template_scope scope = {
        .ensemble = &flow,
        .input = OA_STR("the input"),
        .steps = all_of(output, flow.steps.count, arena),
        .channels = all_of(output, flow.channels.count, arena),
    };
    if (!ensemble_inputs_bind(&flow.inputs, NULL, arena, &scope.inputs, &error))
        return true;
    for (size_t i = 0; i < flow.steps.count; i++) {
        oa_str text;
        if (flow.steps.items[i].kind == ENSEMBLE_STEP_KIND_TEXT &&
            !template_render(flow.steps.items[i].text, &scope, arena, &text, &error))
            fuzz_require(error.kind == OA_ERROR_INVALID, error.message);
    }
    return true;
}
