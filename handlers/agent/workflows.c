/* Stored and built-in workflows. */
#include "handlers/agent/workflows.h"

#include "engine/agent/agents.h"
#include "engine/tools/tools.h"
#include "engine/workflow/ensemble/builtins.h"
#include "engine/workflow/ensemble/lint.h"
#include "engine/workflow/ensemble/outline.h"
#include "engine/workflow/ensemble/store.h"
#include "handlers/handlers.h"
#include "handlers/problem.h"
#include "host_server.h"

typedef struct linted {
    host_lint_report report;
    ensemble flow;
} linted;

static host_tool_catalog_entry_list list_tools(void *tools, oa_str_list servers, oa_arena *arena)
{
    return toolbox_catalog_of(tools, servers, arena);
}

static bool lint(oa_exchange *exchange, oa_str source, oa_str stored_as, linted *result, oa_error *error)
{
    engine *host = engine_of_exchange(exchange);
    oa_arena *arena = oa_exchange_arena(exchange);
    ensemble_setting setting = {.grants = host->grants, .list_tools = list_tools, .context = host->toolbox};
    if (!agents_list(host->agents, arena, &setting.agents, error))
        return false;
    result->report = ensemble_lint(source, stored_as, &setting, arena, &result->flow);
    return true;
}

/* An Ensemble is stored byte for byte, and the bound body has lost its byte order mark. */
static oa_str as_sent(const oa_exchange *exchange)
{
    oa_str body = oa_exchange_body(exchange);
    return body.ptr ? body : OA_STR("");
}

/* The runtime refuses a body that is empty or is not UTF-8. Lint can say more about either, and where. */
static int refuse_with_report(oa_exchange *exchange, int status, const oa_error *error)
{
    linted result;
    oa_error failure;
    if (status == 400 &&
        lint(exchange, as_sent(exchange), oa_exchange_path_value(exchange, "name"), &result, &failure) &&
        !result.report.ok)
        return reply_value(exchange, status, &host_lint_report_descriptor, &result.report);
    return problem_send(exchange, status, error);
}

void workflows_configure(const oa_operation *operation, oa_hooks *hooks)
{
    if (operation == &host_create_workflow_operation || operation == &host_update_workflow_operation)
        hooks->refuse = refuse_with_report;
}

int host_list_workflows(host_list_workflows_call *call)
{
    host_ensemble_list all;
    if (!ensembles_list(host_of(call)->ensembles, call->arena, &all, &call->error))
        return reply_error(call);
    return host_list_workflows_ok(call, &all);
}

int host_create_workflow(host_create_workflow_call *call)
{
    linted result;
    if (!lint(call->exchange, as_sent(call->exchange), (oa_str){0}, &result, &call->error))
        return reply_error(call);
    if (!result.report.ok)
        return host_create_workflow_bad_request(call, &result.report);
    if (!ensembles_create(host_of(call)->ensembles, &result.flow, call->arena, &call->error))
        return reply_error(call);
    host_ensemble stored = ensemble_describe(&result.flow, call->arena);
    return host_create_workflow_created(call, &stored);
}

int host_get_workflow(host_get_workflow_call *call)
{
    host_ensemble found;
    if (!ensembles_find(host_of(call)->ensembles, call->name, call->arena, &found, &call->error))
        return reply_error(call);
    return host_get_workflow_ok(call, &found);
}

int host_update_workflow(host_update_workflow_call *call)
{
    linted result;
    if (!lint(call->exchange, as_sent(call->exchange), call->name, &result, &call->error))
        return reply_error(call);
    if (!result.report.ok)
        return host_update_workflow_bad_request(call, &result.report);
    if (!ensembles_put(host_of(call)->ensembles, &result.flow, call->arena, &call->error))
        return reply_error(call);
    host_ensemble stored = ensemble_describe(&result.flow, call->arena);
    return host_update_workflow_ok(call, &stored);
}

int host_delete_workflow(host_delete_workflow_call *call)
{
    if (!ensembles_delete(host_of(call)->ensembles, call->name, call->arena, &call->error))
        return reply_error(call);
    return host_delete_workflow_no_content(call);
}

int host_lint_workflow(host_lint_workflow_call *call)
{
    oa_str source = call->body;
    oa_str stored_as = source.len > 0 ? (oa_str){0} : call->name;
    if (stored_as.ptr && !ensembles_read(host_of(call)->ensembles, stored_as, call->arena, &source, &call->error))
        return reply_error(call);
    linted result;
    if (!lint(call->exchange, source, stored_as, &result, &call->error))
        return reply_error(call);
    return host_lint_workflow_ok(call, &result.report);
}

int host_fork_workflow(host_fork_workflow_call *call)
{
    ensemble copy;
    if (!ensemble_builtins_fork(call->name, call->body ? call->body->as : (oa_str){0}, call->arena, &copy,
                                &call->error))
        return reply_error(call);
    if (!ensembles_create(host_of(call)->ensembles, &copy, call->arena, &call->error)) {
        if (call->error.kind == OA_ERROR_CONFLICT)
            oa_error_set(&call->error, OA_ERROR_CONFLICT, "%s; choose another name with \"as\"", call->error.message);
        return reply_error(call);
    }
    host_ensemble stored = ensemble_describe(&copy, call->arena);
    return host_fork_workflow_created(call, &stored);
}

int host_list_builtin_workflows(host_list_builtin_workflows_call *call)
{
    host_list_builtin_workflows_reply catalog = {0};
    if (!ensemble_builtins_list(call->arena, &catalog.builtins, &call->error))
        return reply_error(call);
    return host_list_builtin_workflows_ok(call, &catalog);
}
