/* Finds a tool and calls it: for an agent now, or for the queue once its call is approved. */
#include "engine/text/text.h"
#include "engine/tools/call.h"

#include <stdlib.h>

bool call_is_cancelled(void *call)
{
    const tool_call *self = call;
    return self->box->interrupted || (self->caller->cancelled && self->caller->cancelled(self->caller->context));
}

tool_call call_begin(toolbox *box, const tool_caller *caller, oa_arena *arena)
{
    return (tool_call){
        .box = box,
        .caller = caller,
        .arena = arena,
        .survey = {.workspace = box->parts.workspace, .keys = &box->keys, .arena = arena},
    };
}

static bool refuse_unknown(tool_call *call, oa_str name)
{
    tool_list offered = toolbox_offer(call->box, call->caller->grants, call->arena);
    oa_str_list names = {0};
    for (size_t i = 0; i < offered.count; i++)
        OA_APPEND(call->arena, &names, oa_cstr(offered.items[i]->name));
    oa_str nearest = text_nearest(name, names);
    if (!nearest.ptr)
        return oa_fail(&call->error, OA_ERROR_NOT_FOUND, "there is no tool %.*s", OA_STR_ARG(name));
    return oa_fail(&call->error, OA_ERROR_NOT_FOUND, "there is no tool %.*s; did you mean %s?", OA_STR_ARG(name),
                   nearest.ptr);
}

static bool bind_arguments(tool_call *call)
{
    const oa_type *type = call->tool->arguments;
    if (!type)
        return oa_validate(&oa_object_descriptor, call->json, call->arena, &call->error);
    void *bound = oa_arena_alloc(call->arena, type->size);
    call->args = bound;
    return oa_decode(type, call->json, call->arena, bound, &call->error);
}

static bool bind_tool(tool_call *call, oa_str name, const oa_json *args)
{
    static const oa_json no_arguments = {.kind = OA_JSON_OBJECT};
    call->json = args ? args : &no_arguments;
    call->tool = tool_find_builtin(name);
    if (!call->tool && !remote_find(call, name))
        return false;
    if (!call->tool)
        return refuse_unknown(call, name);
    return bind_arguments(call) || oa_fail_context(&call->error, "bad arguments for %s", call->tool->name);
}

static void keep(oa_str *text, oa_arena *arena)
{
    if (text->ptr)
        *text = oa_str_copy(arena, *text);
}

/* A call may go through megabytes to give one page, and its caller's arena lasts for the whole turn. */
tool_result toolbox_call(toolbox *self, const tool_caller *caller, oa_str name, const oa_json *args, oa_arena *arena)
{
    oa_arena scratch = {0};
    tool_call call = call_begin(self, caller, &scratch);
    if (!bind_tool(&call, name, args) || !call.tool->run(&call))
        call_report_error(&call);
    keep(&call.result.text, arena);
    keep(&call.result.summary, arena);
    keep(&call.result.fix, arena);
    keep(&call.result.change, arena);
    oa_arena_free(&scratch);
    return call.result;
}

static bool refuse_approval(const tool_call *call, oa_error *error)
{
    *error = call->error;
    if (!call->result.fix.ptr)
        return false;
    /* Half of a command is worse than none: it could lack its --auth-token. */
    oa_str whole = oa_str_format(call->arena, "%s; to allow it: %s", error->message, call->result.fix.ptr);
    if (whole.len < sizeof error->message)
        return oa_fail(error, OA_ERROR_DENIED, "%s", whole.ptr);
    return oa_fail(error, OA_ERROR_DENIED, "%s; start the Host with that grant", error->message);
}

static bool may_write(void *context, oa_str path, oa_arena *arena, oa_error *error)
{
    toolbox *self = context;
    tool_caller host = {.grants = self->parts.grants};
    tool_call call = call_begin(self, &host, arena);
    workspace_place place;
    return permit_path(&call, TOOLS_GRANT_KIND_WRITE, path, &place) || refuse_approval(&call, error);
}

static bool perform(void *context, const tools_action *action, oa_arena *arena, tools_outcome *outcome, oa_error *error)
{
    tool_caller stager = {.grants = &action->grants, .output_limit = (size_t)action->output_limit.value};
    tool_call call = call_begin(context, &stager, arena);
    if (!bind_tool(&call, action->tool, action->args) || !call.tool->perform(&call))
        return refuse_approval(&call, error);
    outcome->ok = oa_some_bool(call.result.status == TOOL_DONE);
    outcome->output = call.result.text;
    outcome->in_doubt = (oa_opt_bool){call.result.in_doubt, call.result.in_doubt};
    return true;
}

toolbox *toolbox_open(const toolbox_parts *parts)
{
    toolbox *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    self->parts = *parts;
    pending_set_performer(parts->pending,
                          (pending_performer){.context = self, .may_write = may_write, .perform = perform});
    return self;
}

void toolbox_close(toolbox *self)
{
    free(self);
}

void toolbox_interrupt(toolbox *self)
{
    self->interrupted = true;
}
