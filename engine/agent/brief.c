/* From a request's agent and grants to those that a turn runs with. */
#include "engine/agent/turn.h"

#include "engine/base/log.h"
#include "engine/text/text.h"

#define LONGEST_QUOTED_TASK 200

/* A spec may have keys of its own, so `grant` cannot be refused, though it leaves the agent the Host's grants. */
static void warn_of_misspelt_keys(const host_agent_spec *agent)
{
    oa_str keys[] = {OA_STR("persona"), OA_STR("grants"), OA_STR("approvals")};
    for (size_t i = 0; i < agent->extra.count; i++) {
        oa_str key = agent->extra.items[i].key;
        oa_str meant = text_nearest(key, (oa_str_list){.items = keys, .count = OA_COUNT(keys)});
        if (meant.ptr)
            log_warning("the agent \"%.*s\" has the key \"%.*s\", which does nothing; did you mean \"%s\"?",
                        OA_STR_ARG(agent->name), OA_STR_ARG(key), meant.ptr);
    }
}

static bool fail_at(const char *pointer, oa_arena *arena, oa_error *error)
{
    oa_violation_list violations = {0};
    agent_violations_add(&violations, pointer, error, arena);
    oa_error_set_violations(error, violations);
    return false;
}

static bool find_agent(agents *store, oa_str name, const host_agent_spec *inline_agent, oa_arena *arena,
                       host_agent_spec *agent, oa_error *error)
{
    if (inline_agent) {
        *agent = *inline_agent;
        return agent_spec_normalize(agent, arena, error) || fail_at("/agent", arena, error);
    }
    if (agents_resolve(store, name, arena, agent, error))
        return true;
    if (error->kind != OA_ERROR_NOT_FOUND)
        return false;
    oa_error_add_context(error, "cannot be used");
    return fail_at("/agent", arena, error);
}

bool turn_prepare(const turn_parts *parts, oa_str name, const host_agent_spec *inline_agent, const oa_json *grants,
                  oa_arena *arena, turn_brief *brief, oa_error *error)
{
    if (!find_agent(parts->agents, name, inline_agent, arena, &brief->agent, error))
        return false;
    brief->by_name = name.ptr && !inline_agent;
    warn_of_misspelt_keys(&brief->agent);
    /* Checked even when the task's own replace them, so that they are never dropped in silence. */
    if (!toolbox_narrow(parts->toolbox, brief->agent.grants, arena, &brief->grants, error))
        return fail_at("/agent/grants", arena, error);
    return !grants || toolbox_narrow(parts->toolbox, grants, arena, &brief->grants, error) ||
           fail_at("/grants", arena, error);
}

oa_str turn_run_words(const turn_brief *brief, oa_str task, oa_arena *arena)
{
    oa_buf words = {.arena = arena};
    if (brief->by_name)
        oa_buf_printf(&words, "--agent %.*s ", OA_STR_ARG(brief->agent.name));
    task = oa_str_trim(task);
    bool fits_a_line = task.len <= LONGEST_QUOTED_TASK && oa_str_equal(text_for_log(task, arena), task);
    oa_buf_puts(&words, fits_a_line && oa_str_starts_with(task, "-") ? "-- " : "");
    grants_quote(&words, fits_a_line ? task : OA_STR("TASK"));
    return oa_buf_str(&words);
}

oa_str turn_model(const turn_parts *parts, oa_arena *arena)
{
    return model_is_configured(parts->model) ? model_id(parts->model, arena) : (oa_str){0};
}
