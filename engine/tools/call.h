/* One call of a tool, as the files of this folder see it. */
#ifndef ENGINE_TOOLS_CALL_H
#define ENGINE_TOOLS_CALL_H

#include "engine/pending/stage.h"
#include "engine/tools/tools.h"
#include "engine/workspace/survey.h"

struct toolbox {
    toolbox_parts parts;
    _Atomic bool interrupted;
    keys_memo keys;
};

/*
 * A tool's `run` answers or stages, and its `perform` carries out what was staged. Either returns false after setting
 * `error`. With `result.fix` set too, that is a denial.
 */
typedef struct tool_call {
    toolbox *box;
    const tool *tool;
    const tool_caller *caller;
    const oa_json *json; /* the arguments */
    const void *args;    /* the same, as the struct of `tool->arguments` */
    oa_arena *arena;
    survey survey;
    tool_result result;
    oa_error error;
} tool_call;

/* toolbox.c */

/* A call that has no tool yet. */
tool_call call_begin(toolbox *box, const tool_caller *caller, oa_arena *arena);

/* Takes a tool_call, so that it can be a callback. */
bool call_is_cancelled(void *call);

/* result.c */

size_t call_output_limit(const tool_call *call);

/* These return true, for `return call_answer(...)`. The text is cut at the output limit. */
bool call_answer(tool_call *call, oa_str summary, oa_str text);

/* The tool ran, and says that it failed. */
bool call_answer_failure(tool_call *call, oa_str summary, oa_str text);

/* Adds a line of the Host's own, in brackets, to the answer. */
OA_PRINTF(2, 3) void call_remark(tool_call *call, const char *format, ...);

/* Fills in the session and the tool. */
bool call_stage(tool_call *call, pending_proposal proposal);

/* Stages the call itself, for `perform`. */
bool call_stage_action(tool_call *call, oa_str summary);

/* Turns `error` into the result. */
void call_report_error(tool_call *call);

/* permit.c */

/* The command that would start this Host again, with another root and other grants. */
oa_str permit_serve_command(const toolbox *box, const tools_grants *grants, const char *root, oa_arena *arena);

/* Each passes only what both the caller and the Host are granted. `action` reads "run make". */
bool permit_scope(tool_call *call, tools_grant_kind kind, oa_str scope, oa_str action);
bool permit_path(tool_call *call, tools_grant_kind kind, oa_str asked, workspace_place *place);

/* For reading. It also passes a folder that only leads to what is granted. */
bool permit_tree(tool_call *call, oa_str asked, workspace_place *place);

/* These take canonical paths, and only ask. */
bool permit_opens(tool_call *call, tools_grant_kind kind, oa_str path);
bool permit_leads_to_grant(const tool_call *call, oa_str path);

/* remote.c */

/* The tools of a configured MCP server, granted or not. */
bool remote_tools(tool_call *call, oa_str server_name, tool_list *tools);

/* Sets the call's tool, if `name` is an MCP tool. Fails if its server is not granted, or does not start. */
bool remote_find(tool_call *call, oa_str name);

/* The built-in tools. */

bool read_file_run(tool_call *call);
bool list_dir_run(tool_call *call);
bool search_run(tool_call *call);
bool write_file_run(tool_call *call);
bool edit_file_run(tool_call *call);
bool delete_file_run(tool_call *call);
bool run_command_run(tool_call *call);
bool run_command_perform(tool_call *call);
bool fetch_url_run(tool_call *call);
bool observe_query_run(tool_call *call);
bool observe_question_run(tool_call *call);
bool archive_search_run(tool_call *call);

#endif
