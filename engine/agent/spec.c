/* Normalizing and reading an AgentSpec. */
#include "engine/agent/spec.h"

#include "engine/base/folder.h"
#include "engine/grants/grants.h"
#include "tasks_types.h"

static const char *const POLICY_NAMES[] = {
    [AGENT_APPROVALS_UNSTATED] = "prompt",
    [AGENT_APPROVALS_AUTO] = "auto",
    [AGENT_APPROVALS_PROMPT] = "prompt",
    [AGENT_APPROVALS_DENY] = "deny",
};

agent_approvals agent_approvals_named(oa_str name)
{
    for (agent_approvals policy = AGENT_APPROVALS_AUTO; policy <= AGENT_APPROVALS_DENY; policy++)
        if (oa_str_is(name, POLICY_NAMES[policy]))
            return policy;
    return AGENT_APPROVALS_UNSTATED;
}

const char *agent_approvals_name(agent_approvals approvals)
{
    return POLICY_NAMES[approvals];
}

agent_approvals agent_approvals_combine(agent_approvals a, agent_approvals b)
{
    agent_approvals stricter = a > b ? a : b;
    return stricter == AGENT_APPROVALS_UNSTATED ? AGENT_APPROVALS_PROMPT : stricter;
}

void agent_violations_add(oa_violation_list *all, const char *pointer, const oa_error *error, oa_arena *arena)
{
    if (error->violations.count == 0)
        OA_APPEND(arena, all, (oa_violation){oa_cstr(pointer), oa_str_copy(arena, oa_cstr(error->message))});
    for (size_t i = 0; i < error->violations.count; i++) {
        oa_violation violation = error->violations.items[i];
        violation.path = oa_str_format(arena, "%s%.*s", pointer, OA_STR_ARG(violation.path));
        OA_APPEND(arena, all, violation);
    }
}

bool agent_fail_at(const char *pointer, const char *message, oa_arena *arena, oa_error *error)
{
    oa_violation_list violations = {0};
    OA_APPEND(arena, &violations, (oa_violation){oa_cstr(pointer), oa_cstr(message)});
    oa_error_set_violations(error, violations);
    return false;
}

static bool fold_persona(host_agent_spec *spec, oa_error *error)
{
    if (spec->persona.ptr && spec->system.ptr && !oa_str_equal(spec->persona, spec->system))
        return oa_fail(error, OA_ERROR_INVALID, "is another name for \"persona\", and they differ; keep one");
    if (!spec->persona.ptr)
        spec->persona = spec->system;
    spec->system = (oa_str){0};
    return true;
}

static void fold_approvals(host_agent_spec *spec, oa_arena *arena)
{
    if (!spec->approvals || spec->approvals->which == HOST_AGENT_SPEC_APPROVALS_IS_STRING)
        return;
    oa_str policy = host_agent_spec_approvals_policy_policy_name(spec->approvals->policy.policy);
    spec->approvals = policy.ptr ? OA_NEW(arena, host_agent_spec_approvals) : NULL;
    if (spec->approvals) {
        spec->approvals->which = HOST_AGENT_SPEC_APPROVALS_IS_STRING;
        spec->approvals->string = host_agent_spec_approvals_string_named(policy);
    }
}

static bool read_model_request(const host_agent_spec *spec, oa_arena *arena, tasks_model_request *request,
                               oa_error *error)
{
    *request = (tasks_model_request){0};
    return !spec->model ||
           tasks_model_request_from_json(host_agent_spec_model_to_json(spec->model, arena), arena, request, error);
}

static bool check_model_choice(const tasks_model_choice *choice, oa_error *error)
{
    if (!choice || choice->kind != TASKS_MODEL_CHOICE_KIND_NAMED)
        return true;
    if (!choice->name.ptr)
        return oa_fail(error, OA_ERROR_INVALID, "is required when \"kind\" is \"named\"");
    static const char *const PATH_STARTS[] = {"/", "./", "../", "~"};
    for (size_t i = 0; i < OA_COUNT(PATH_STARTS); i++)
        if (oa_str_starts_with(choice->name, PATH_STARTS[i]))
            return oa_fail(error, OA_ERROR_INVALID, "must be a model's name, not a path");
    return true;
}

bool agent_spec_normalize(host_agent_spec *spec, oa_arena *arena, oa_error *error)
{
    oa_violation_list violations = {0};
    tools_grants grants;
    tasks_model_request request;
    oa_error fault;
    if (!folder_check_name(spec->name, &fault))
        OA_APPEND(arena, &violations,
                  (oa_violation){OA_STR("/name"), oa_str_format(arena, "cannot be used: %s", fault.message)});
    if (!fold_persona(spec, &fault))
        agent_violations_add(&violations, "/system", &fault, arena);
    if (spec->grants && !grants_parse(spec->grants, arena, &grants, &fault))
        agent_violations_add(&violations, "/grants", &fault, arena);
    if (!read_model_request(spec, arena, &request, &fault))
        agent_violations_add(&violations, "/model", &fault, arena);
    else if (!check_model_choice(request.model, &fault))
        agent_violations_add(&violations, "/model/model/name", &fault, arena);
    fold_approvals(spec, arena);
    if (violations.count > 0)
        oa_error_set_violations(error, violations);
    return violations.count == 0;
}

agent_approvals agent_spec_approvals(const host_agent_spec *spec)
{
    if (!spec->approvals)
        return AGENT_APPROVALS_UNSTATED;
    return agent_approvals_named(host_agent_spec_approvals_string_name(spec->approvals->string));
}

agent_placement agent_spec_placement(const host_agent_spec *spec, oa_arena *arena)
{
    agent_placement placement = {0};
    tasks_model_request request;
    oa_error ignored;
    if (!read_model_request(spec, arena, &request, &ignored))
        return placement;
    if (request.model && request.model->kind == TASKS_MODEL_CHOICE_KIND_NAMED)
        placement.model = request.model->name;
    if (request.masks && request.masks->endpoint) {
        placement.hint_kind = tasks_endpoint_hint_kind_name(request.masks->endpoint->kind);
        placement.hint_value = request.masks->endpoint->value;
    }
    return placement;
}
