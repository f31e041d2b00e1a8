/* run_command: a program in the sandbox, which shows it the granted paths and masks the secrets among them. */
#include "engine/base/clock.h"
#include "engine/base/sandbox.h"
#include "engine/tools/view.h"

#define COMMAND_TIMEOUT_MINUTES 10

/* The sandbox's policy in the making. */
typedef struct layout {
    tool_call *call;
    bool writes;
    bool shows_root;
    sandbox_policy policy;
} layout;

static void place(layout *self, sandbox_access access, oa_str path)
{
    tool_call *call = self->call;
    sandbox_add(&self->policy, access, workspace_absolute(call->box->parts.workspace, path, call->arena).ptr,
                call->arena);
}

static bool is_writable(const layout *self, oa_str path)
{
    return self->writes && permit_opens(self->call, TOOLS_GRANT_KIND_WRITE, path);
}

/* Shields one entry of a mounted tree, and says whether to look inside it. */
static bool shield(void *context, oa_str path, workspace_kind kind)
{
    layout *self = context;
    if (kind == WORKSPACE_LINK)
        return false;
    /* A read-only mount does not stop a program from talking through a socket or a pipe. */
    if (kind == WORKSPACE_SPECIAL ||
        !(permit_opens(self->call, TOOLS_GRANT_KIND_READ, path) || is_writable(self, path))) {
        place(self, SANDBOX_MASK, path);
        return false;
    }
    if (!oa_str_is_nocase(workspace_name_of(path), ".git"))
        return true;
    if (self->writes && !is_writable(self, path))
        place(self, SANDBOX_READ, path);
    return false;
}

static void show(layout *self, tools_grant_kind kind, oa_str scope)
{
    bool writable = is_writable(self, scope);
    if (kind == TOOLS_GRANT_KIND_WRITE ? !writable : !permit_opens(self->call, kind, scope))
        return;
    self->shows_root |= oa_str_is(scope, ".");
    place(self, writable ? SANDBOX_WRITE : SANDBOX_READ, scope);
}

/* Walks the trees of `scopes`, but for those that the walk of another has been through. */
static void shield_all(layout *self, oa_str_list scopes)
{
    oa_str_list walked = {0};
    for (size_t i = 0; i < scopes.count; i++) {
        if (!oa_str_list_contains(walked, scopes.items[i]))
            workspace_walk(self->call->box->parts.workspace, scopes.items[i], shield, self);
        OA_APPEND(self->call->arena, &walked, scopes.items[i]);
    }
}

static sandbox_policy lay_out(tool_call *call, bool writes)
{
    const workspace *space = call->box->parts.workspace;
    layout self = {.call = call, .writes = writes};
    oa_str_list shown = {0};
    access_take_survey(&call->survey);
    for (tools_grant_kind kind = TOOLS_GRANT_KIND_READ;
         kind <= (writes ? TOOLS_GRANT_KIND_WRITE : TOOLS_GRANT_KIND_READ); kind++) {
        oa_str_list scopes = grants_scopes(call->caller->grants, kind);
        for (size_t i = 0; i < scopes.count; i++) {
            show(&self, kind, scopes.items[i]);
            OA_APPEND(call->arena, &shown, scopes.items[i]);
        }
    }
    shield_all(&self, shown);
    if (!self.shows_root)
        place(&self, SANDBOX_MASK, OA_STR(".")); /* an empty folder to start in */
    if (oa_str_starts_with(workspace_relative(space->root, oa_cstr(space->home)), "/"))
        place(&self, SANDBOX_MASK, oa_cstr(space->home));
    return self.policy;
}

static oa_str describe(const tool_call *call)
{
    const tools_run_command *args = call->args;
    oa_buf line = {.arena = call->arena};
    oa_buf_puts(&line, "run");
    for (size_t i = 0; i < args->argv.count; i++) {
        oa_buf_putc(&line, ' ');
        grants_quote(&line, args->argv.items[i]);
    }
    return oa_buf_str(&line);
}

static bool permit_command(tool_call *call)
{
    const tools_run_command *args = call->args;
    for (size_t i = 0; i < args->argv.count; i++)
        if (oa_str_has_nul(args->argv.items[i]))
            return oa_fail(&call->error, OA_ERROR_INVALID, "argv must not hold a NUL");
    oa_str program = args->argv.items[0];
    if (program.len == 0 || memchr(program.ptr, ' ', program.len))
        return oa_fail(&call->error, OA_ERROR_INVALID,
                       "there is no shell: give the program and each argument apart, as in [\"git\", \"status\"]");
    return permit_scope(call, TOOLS_GRANT_KIND_EXEC, program, describe(call)) &&
           sandbox_works(call->box->parts.sandbox, &call->error);
}

/* A long output keeps its end too, since that is where a build or a test run says what went wrong. */
static oa_str cut_middle(oa_str output, size_t limit, oa_arena *arena)
{
    size_t half = limit * 2 / 5;
    oa_buf text = {.arena = arena};
    oa_buf_add(&text, oa_utf8_truncate(output, half));
    size_t resume = oa_utf8_truncate(output, output.len - half).len;
    oa_buf_printf(&text, "\n[%zu bytes left out]\n", resume - text.len);
    oa_buf_add(&text, oa_str_slice(output, resume, output.len));
    return oa_buf_str(&text);
}

static void answer(tool_call *call, const process_result *ran)
{
    size_t limit = call_output_limit(call);
    bool cut = ran->out.len > limit && !ran->truncated;
    oa_str output = cut ? cut_middle(ran->out, limit, call->arena) : ran->out;
    oa_str ending = ran->timed_out ? oa_str_format(call->arena, "stopped after %d minutes", COMMAND_TIMEOUT_MINUTES)
                                   : oa_str_format(call->arena, "exit status %d", ran->exit.status);
    oa_str summary = oa_str_format(call->arena, "%s: %s", ending.ptr, describe(call).ptr + strlen("run "));
    if (ran->exit.status == 0) {
        call_answer(call, summary, output);
    } else {
        call_answer_failure(call, summary, output);
        call_remark(call, "%s", ending.ptr);
    }
    call->result.truncated |= cut;
}

static bool execute(tool_call *call, bool writes)
{
    const tools_run_command *args = call->args;
    const char **argv = OA_NEW_ARRAY(call->arena, const char *, args->argv.count + 1);
    for (size_t i = 0; i < args->argv.count; i++)
        argv[i] = oa_str_copy(call->arena, args->argv.items[i]).ptr;
    process_job job = {
        .command = {.argv = argv,
                    .env = PROCESS_ARGV("NO_COLOR=1", "TERM=dumb"),
                    .cwd = call->box->parts.workspace->root},
        .merge_output = true,
        .output_limit = call_output_limit(call) + PROCESS_DEFAULT_OUTPUT_LIMIT,
        .timeout_ms = COMMAND_TIMEOUT_MINUTES * MS_PER_MINUTE,
        .is_cancelled = call_is_cancelled,
        .context = call,
    };
    sandbox_policy policy = lay_out(call, writes);
    process_result ran;
    if (!sandbox_wrap(call->box->parts.sandbox, &policy, &job.command, call->arena, &call->error) ||
        !process_run(&job, call->arena, &ran, &call->error))
        return false;
    answer(call, &ran);
    return true;
}

bool run_command_run(tool_call *call)
{
    const tools_run_command *args = call->args;
    if (!permit_command(call))
        return false;
    if (args->writes.value)
        return call_stage_action(call, describe(call));
    pending_path_list staged;
    if (!view_staged_paths(call, &staged) || !execute(call, false))
        return false;
    if (staged.count > 0)
        call_remark(call, "the command saw the files without your staged changes");
    return true;
}

bool run_command_perform(tool_call *call)
{
    return permit_command(call) && execute(call, true);
}
