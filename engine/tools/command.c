/* run_command: a program in the sandbox, at once if it only looks, and staged if it writes. */
#include "engine/base/clock.h"
#include "engine/tools/confine.h"
#include "engine/tools/footing.h"
#include "engine/tools/plain_text.h"
#include "engine/tools/view.h"

#define COMMAND_TIMEOUT_MINUTES 10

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
static oa_str both_ends(const process_result *ran, size_t limit, oa_arena *arena)
{
    size_t half = limit * 2 / 5;
    oa_str start = plain_text_repair(ran->out, arena), end = plain_text_repair(ran->out_end, arena);
    oa_buf text = {.arena = arena};
    oa_buf_add(&text, oa_utf8_truncate(start, half));
    oa_buf_printf(&text, "\n[cut from %zu bytes]\n", ran->out_size);
    oa_buf_add(&text, oa_str_slice(end, oa_utf8_truncate(end, end.len > half ? end.len - half : 0).len, end.len));
    return oa_buf_str(&text);
}

static void answer(tool_call *call, const process_result *ran)
{
    size_t limit = call_output_limit(call);
    bool cut = ran->truncated || plain_text_repair(ran->out, call->arena).len > limit;
    oa_str output = cut ? both_ends(ran, limit, call->arena) : ran->out;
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
    call->result.in_doubt = ran->timed_out;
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
        .output_limit = call_output_limit(call),
        .end_limit = call_output_limit(call),
        .timeout_ms = COMMAND_TIMEOUT_MINUTES * MS_PER_MINUTE,
        .is_cancelled = call_is_cancelled,
        .context = call,
    };
    process_result ran;
    if (!confine(call, writes, &job) || !process_run(&job, call->arena, &ran, &call->error))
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
    footing laid = {0};
    bool ran = permit_command(call) && footing_lay(call, &laid) && execute(call, true);
    footing_clear(call, &laid);
    for (size_t i = 0; ran && call->result.status == TOOL_FAILED && i < laid.made.count; i++)
        call_remark(call, "%s did not exist, so it was made, empty, before the command ran", laid.made.items[i].ptr);
    return ran;
}
