#include "tools/conifer/turn.h"

#include "tools/conifer/display.h"

#define ARGUMENTS_LIMIT 160

static void show_call(const host_turn_event_tool_call *call, const char *indent)
{
    oa_arena arena = {0};
    oa_str arguments = display_gist(oa_json_text(call->args, &arena), ARGUMENTS_LIMIT, &arena);
    display_line(stderr, DISPLAY_CYAN, "%s> %s %s", indent, call->name.ptr, arguments.ptr);
    oa_arena_free(&arena);
}

void turn_show_event(const host_turn_event *event, const char *indent)
{
    switch (event->which) {
    case HOST_TURN_EVENT_IS_START:
        display_line(stderr, DISPLAY_DIM, "%stask %s, agent %s", indent, event->start.task_id.ptr,
                     event->start.agent.ptr);
        break;
    case HOST_TURN_EVENT_IS_TOOL_CALL:
        show_call(&event->tool_call, indent);
        break;
    case HOST_TURN_EVENT_IS_TOOL_RESULT:
        display_line(stderr, event->tool_result.ok ? DISPLAY_DIM : DISPLAY_RED, "%s  %s%s", indent,
                     event->tool_result.ok ? "" : "failed: ", event->tool_result.summary.ptr);
        break;
    case HOST_TURN_EVENT_IS_DENIED:
        display_line(stderr, DISPLAY_RED, "%s  denied: %s", indent, event->denied.action.ptr);
        if (event->denied.fix.ptr)
            display_line(stderr, DISPLAY_PLAIN, "%s  to allow it: %s", indent, event->denied.fix.ptr);
        break;
    case HOST_TURN_EVENT_IS_PENDING:
        display_line(stderr, DISPLAY_YELLOW, "%s  staged %s: %s", indent, event->pending.id.ptr,
                     event->pending.summary.ptr);
        break;
    case HOST_TURN_EVENT_IS_ABORTED:
        display_line(stderr, DISPLAY_RED, "%saborted: %s", indent, event->aborted.reason.ptr);
        break;
    default:
        break;
    }
}
