/* What a call gives back: an answer within the limit, a staged change, or an error. */
#include "engine/text/text.h"
#include "engine/tools/call.h"
#include "engine/tools/plain_text.h"

#define SUMMARY_LIMIT 200

static oa_str one_line(oa_str text, oa_arena *arena)
{
    oa_str line = text_for_log(oa_utf8_truncate(text, SUMMARY_LIMIT), arena);
    return text.len > SUMMARY_LIMIT ? oa_str_format(arena, "%.*s…", OA_STR_ARG(line)) : line;
}

size_t call_output_limit(const tool_call *call)
{
    return call->caller->output_limit ? call->caller->output_limit : TOOL_DEFAULT_OUTPUT_LIMIT;
}

void call_remark(tool_call *call, const char *format, ...)
{
    oa_buf text = {.arena = call->arena};
    oa_buf_add(&text, call->result.text);
    oa_buf_puts(&text, text.len == 0 || oa_str_ends_with(call->result.text, "\n") ? "[" : "\n[");
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&text, format, arguments);
    va_end(arguments);
    oa_buf_putc(&text, ']');
    call->result.text = oa_buf_str(&text);
}

bool call_answer(tool_call *call, oa_str summary, oa_str text)
{
    size_t limit = call_output_limit(call);
    text = plain_text_repair(text, call->arena);
    call->result.summary = one_line(summary, call->arena);
    call->result.text = oa_str_copy(call->arena, oa_utf8_truncate(text, limit));
    call->result.truncated = text.len > limit;
    if (call->result.truncated)
        call_remark(call, "cut at %zu bytes", limit);
    return true;
}

bool call_answer_failure(tool_call *call, oa_str summary, oa_str text)
{
    call->result.status = TOOL_FAILED;
    return call_answer(call, summary, text);
}

static bool deny_change(tool_call *call, oa_str summary)
{
    call->result.summary = summary;
    call->result.fix = OA_STR("use a tool that only reads, or list an MCP tool under read_only in config.toml");
    return oa_fail(&call->error, OA_ERROR_DENIED, "cannot %s: only calls that change nothing are allowed here; %s",
                   summary.ptr, call->result.fix.ptr);
}

bool call_stage(tool_call *call, pending_proposal proposal)
{
    proposal.session = call->caller->session;
    proposal.tool = oa_cstr(call->tool->name);
    proposal.summary = one_line(proposal.summary, call->arena);
    if (call->caller->read_only)
        return deny_change(call, proposal.summary);
    pending_ticket ticket;
    if (!pending_stage(call->box->parts.pending, &proposal, call->arena, &ticket, &call->error))
        return false;
    call->result = (tool_result){
        .status = TOOL_STAGED,
        .text = oa_str_format(call->arena, "Staged as %s: %s. It takes effect once it is approved; do not repeat it.",
                              ticket.id.ptr, proposal.summary.ptr),
        .summary = proposal.summary,
        .change = ticket.id,
        .in_doubt = ticket.in_doubt,
    };
    return true;
}

bool call_stage_action(tool_call *call, oa_str summary)
{
    tools_action action = {.tool = oa_cstr(call->tool->name), .args = call->json, .grants = *call->caller->grants};
    if (call->caller->output_limit)
        action.output_limit = oa_some_int((int64_t)call->caller->output_limit);
    return call_stage(call, (pending_proposal){.summary = summary, .action = &action});
}

void call_report_error(tool_call *call)
{
    bool denied = call->result.fix.ptr != NULL;
    oa_str message = oa_cstr(call->error.message);
    oa_buf text = {.arena = call->arena};
    oa_buf_printf(&text, "%s: %s", denied ? "Denied" : "Error", message.ptr);
    for (size_t i = 1; i < call->error.violations.count; i++) {
        oa_violation violation = call->error.violations.items[i];
        oa_buf_printf(&text, "\n%.*s: %.*s", OA_STR_ARG(violation.path), OA_STR_ARG(violation.message));
    }
    call->result.status = denied ? TOOL_DENIED : TOOL_FAILED;
    call_answer(call, denied ? call->result.summary : message, oa_buf_str(&text));
}
