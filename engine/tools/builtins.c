/* The built-in tools. A model reads these descriptions on every turn, so they are short. */
#include "engine/tools/call.h"

#define TOOL_NAMED(id) .name = #id, .parameters = &tools_##id##_schema, .arguments = &tools_##id##_descriptor

const tool *const tool_builtins[] = {
    &(const tool){
        TOOL_NAMED(read_file),
        .description = "Read a text file.",
        .kind = TOOLS_GRANT_KIND_READ,
        .run = read_file_run,
    },
    &(const tool){
        TOOL_NAMED(list_dir),
        .description = "List a folder.",
        .kind = TOOLS_GRANT_KIND_READ,
        .run = list_dir_run,
    },
    &(const tool){
        TOOL_NAMED(search),
        .description = "Find the lines of files that match a regular expression.",
        .kind = TOOLS_GRANT_KIND_READ,
        .run = search_run,
    },
    &(const tool){
        TOOL_NAMED(write_file),
        .description = "Create a file, or replace all of it.",
        .kind = TOOLS_GRANT_KIND_WRITE,
        .run = write_file_run,
    },
    &(const tool){
        TOOL_NAMED(edit_file),
        .description = "Replace the text `old`, which must occur once in the file, with `new`.",
        .kind = TOOLS_GRANT_KIND_WRITE,
        .run = edit_file_run,
    },
    &(const tool){
        TOOL_NAMED(delete_file),
        .description = "Delete a file.",
        .kind = TOOLS_GRANT_KIND_WRITE,
        .run = delete_file_run,
    },
    &(const tool){
        TOOL_NAMED(run_command),
        .description = "Run a program, without a shell or a network.",
        .kind = TOOLS_GRANT_KIND_EXEC,
        .run = run_command_run,
        .perform = run_command_perform,
    },
    &(const tool){
        TOOL_NAMED(fetch_url),
        .description = "Get the text at a URL.",
        .kind = TOOLS_GRANT_KIND_NETWORK,
        .run = fetch_url_run,
    },
    &(const tool){
        TOOL_NAMED(observe_query),
        .description =
            "Count git activity. `query` has measures (commits, merges, authors, lines_added, lines_removed, "
            "files_changed), dimensions (repo, author, author_email, sha, subject, path), time_range "
            "{since: \"30d\"}, bucket, filters {field, op, value} and limit.",
        .kind = TOOLS_GRANT_KIND_OBSERVE,
        .run = observe_query_run,
    },
    &(const tool){
        TOOL_NAMED(observe_question),
        .description = "Ask about git history: team_activity, whats_merged_since or contributor_summary. `params` has "
                       "since (such as \"7d\"), repo and, for a contributor, identity.",
        .kind = TOOLS_GRANT_KIND_OBSERVE,
        .run = observe_question_run,
    },
    &(const tool){
        TOOL_NAMED(archive_search),
        .description = "Search past AI conversations. `query` has words, \"phrases\", prefix*, -excluded words and "
                       "fields such as repo:NAME.",
        .kind = TOOLS_GRANT_KIND_ARCHIVE,
        .run = archive_search_run,
    },
    NULL,
};

const tool *tool_find_builtin(oa_str name)
{
    const tool *const *builtin = tool_builtins;
    while (*builtin && !oa_str_is(name, (*builtin)->name))
        builtin++;
    return *builtin;
}

oa_str tool_server_of(oa_str name)
{
    const char *mark = name.ptr ? memmem(name.ptr, name.len, "__", 2) : NULL;
    bool has_both = mark && mark > name.ptr && mark + 2 < name.ptr + name.len;
    return has_both ? oa_str_slice(name, 0, (size_t)(mark - name.ptr)) : (oa_str){0};
}
