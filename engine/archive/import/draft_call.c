/* What a call of a tool does, whatever the agent calls that tool. */
#include "engine/archive/import/draft.h"
#include "engine/archive/import/fields.h"

static const struct {
    const char *kind;
    const char *tools;
} kinds[] = {
    {"shell", "bash shell shell_command exec exec_command run terminal killshell local_shell run_shell_command "
              "run_command powershell container.exec"},
    {"file_read", "read view cat read_file read_many_files notebookread view_image"},
    {"file_edit", "edit multiedit notebookedit patch apply_patch sed replace edit_file str_replace"},
    {"file_write", "write create write_file create_file"},
    {"search", "grep glob ls find search toolsearch tool_search list_dir list_directory search_file_content "
               "grep_search grep_files"},
    {"subagent", "task agent subagent spawn_agent delegate_to_agent invoke_agent"},
    {"agent", "skill askuserquestion enterplanmode exitplanmode update_plan write_stdin wait wait_agent write_todos"},
    {"web", "web fetch browse browser webfetch websearch web_fetch web_search google_web_search fetch_url web.run"},
};

static const char *kind_of(oa_str tool)
{
    for (size_t i = 0; i < OA_COUNT(kinds); i++)
        if (fields_is_among(tool, kinds[i].tools))
            return kinds[i].kind;
    return fields_is_among(oa_str_slice(tool, 0, 4), "todo task") ? "agent" : NULL;
}

/* Of an argument list that only hands a script to a shell, the script. */
static oa_str command_of(const oa_json *command, oa_arena *arena)
{
    oa_json_array words = oa_json_items(command);
    if (words.count == 0)
        return oa_json_string(command);
    if (words.count == 3 && fields_is_among(oa_json_string(&words.items[1]), "-c -lc -command"))
        return oa_json_string(&words.items[2]);
    oa_buf joined = {.arena = arena};
    for (size_t i = 0; i < words.count; i++)
        oa_buf_printf(&joined, "%s%.*s", i > 0 ? " " : "", OA_STR_ARG(oa_json_string(&words.items[i])));
    return oa_buf_str(&joined);
}

/* The first file that a patch in Codex's notation names. */
static oa_str patched_path(oa_str patch)
{
    static const char *const marks[] = {"*** Update File: ", "*** Add File: ", "*** Delete File: "};
    for (oa_str line; oa_str_split(&patch, '\n', &line);)
        for (size_t i = 0; i < OA_COUNT(marks); i++)
            if (oa_str_starts_with(line, marks[i]))
                return oa_str_trim(oa_str_slice(line, strlen(marks[i]), line.len));
    return (oa_str){0};
}

void draft_describe_call(draft_block *call, const oa_json *input, oa_arena *arena)
{
    call->kind = kind_of(call->tool);
    oa_str kind = oa_cstr(call->kind);
    call->command = command_of(fields_any(input, "command cmd argv"), arena);
    call->path = oa_json_string(fields_any(input, "file_path notebook_path absolute_path path dir_path"));
    if (oa_str_is(kind, "subagent"))
        call->requested_model = fields_text(input, "model");
    if (oa_str_is(kind, "file_edit") && !call->path.ptr)
        call->path = patched_path(call->text);
    if (!oa_str_is(kind, "shell"))
        return;
    if (!call->command.ptr)
        call->command = oa_json_string(input);
    if (oa_str_starts_with(oa_str_trim(call->command), "git "))
        call->kind = "git";
}
