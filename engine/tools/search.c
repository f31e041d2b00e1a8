/* search: the lines that match, as path:number:text, in the order of their paths. */
#include "engine/base/clock.h"
#include "engine/text/text.h"
#include "engine/tools/view.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define SEARCH_TIMEOUT_MS 30000
#define LINE_LIMIT 400
#define LINES_PER_CHECK 32

typedef struct search {
    tool_call *call;
    pcre2_code *pattern;
    pcre2_match_data *match;
    pending_path_list staged;
    int64_t deadline;
    bool gave_up;
    oa_buf found;
    size_t matches;
    size_t too_large; /* files */
    size_t too_hard;  /* lines */
} search;

static bool goes_on(search *self)
{
    self->gave_up |= clock_steady() > self->deadline;
    return !self->gave_up && self->found.len <= call_output_limit(self->call);
}

static bool matches(search *self, oa_str line)
{
    int found = pcre2_match(self->pattern, (PCRE2_SPTR)line.ptr, line.len, 0, 0, self->match, NULL);
    self->too_hard += found < 0 && found != PCRE2_ERROR_NOMATCH;
    return found >= 0;
}

static void search_text(search *self, oa_str path, oa_str content, oa_arena *arena)
{
    oa_str rest = oa_str_skip_bom(content), line;
    for (size_t number = 1; rest.len > 0 && oa_str_split(&rest, '\n', &line); number++) {
        if (number % LINES_PER_CHECK == 0 && !goes_on(self))
            return;
        line.len -= line.len > 0 && line.ptr[line.len - 1] == '\r';
        if (!matches(self, line))
            continue;
        oa_buf_printf(&self->found, "%s:%zu:%.*s%s\n", text_for_log(path, arena).ptr, number,
                      OA_STR_ARG(oa_utf8_truncate(line, LINE_LIMIT)), line.len > LINE_LIMIT ? "…" : "");
        self->matches++;
        if (!goes_on(self))
            return;
    }
}

static bool is_staged(const search *self, oa_str path)
{
    for (size_t i = 0; i < self->staged.count; i++)
        if (oa_str_equal(self->staged.items[i].path, path))
            return true;
    return false;
}

/* False if there is no file to read. */
static bool search_file(search *self, oa_str path)
{
    oa_arena arena = {0};
    workspace_file file;
    /* Asking the queue costs more than reading the file. */
    bool readable = is_staged(self, path)
                        ? view_read(self->call, path, &arena, &file)
                        : workspace_read(self->call->box->parts.workspace, path, &arena, &file, &self->call->error);
    self->too_large += !readable && self->call->error.kind == OA_ERROR_TOO_LARGE;
    bool found = readable && file.content.ptr;
    if (found && !oa_str_has_nul(file.content) && permit_opens(self->call, TOOLS_GRANT_KIND_READ, path))
        search_text(self, path, file.content, &arena);
    oa_arena_free(&arena);
    return found;
}

static bool is_worth_entering(search *self, oa_str path)
{
    oa_str name = workspace_name_of(path);
    if (oa_str_is(name, ".git") || oa_str_is(name, "node_modules"))
        return false;
    return permit_leads_to_grant(self->call, path) || permit_opens(self->call, TOOLS_GRANT_KIND_READ, path);
}

static bool search_folder(search *self, oa_str folder)
{
    oa_arena arena = {0};
    workspace_entry_list entries;
    bool listed = view_list(self->call, self->staged, folder, &arena, &entries);
    for (size_t i = 0; listed && i < entries.count && goes_on(self) && !call_is_cancelled(self->call); i++) {
        oa_str path = workspace_join(folder, entries.items[i].name, &arena);
        if (entries.items[i].kind == WORKSPACE_FILE)
            search_file(self, path);
        else if (entries.items[i].kind == WORKSPACE_FOLDER && is_worth_entering(self, path))
            search_folder(self, path);
    }
    oa_arena_free(&arena);
    return listed;
}

static bool answer(search *self, oa_str path)
{
    tool_call *call = self->call;
    if (call_is_cancelled(call))
        return oa_fail(&call->error, OA_ERROR_CANCELLED, "the search was cancelled");
    oa_str summary =
        oa_str_format(call->arena, "%zu match%s in %s", self->matches, self->matches == 1 ? "" : "es", path.ptr);
    call_answer(call, summary, oa_buf_str(&self->found));
    call->result.truncated |= self->gave_up;
    if (self->gave_up)
        call_remark(call, "stopped after %d s; search a smaller folder", SEARCH_TIMEOUT_MS / 1000);
    if (self->too_large > 0)
        call_remark(call, "files over %zu MiB that were not searched: %zu", WORKSPACE_FILE_LIMIT >> 20,
                    self->too_large);
    if (self->too_hard > 0)
        call_remark(call, "lines on which the pattern backtracks too much to tell: %zu", self->too_hard);
    return true;
}

static bool compile(search *self, oa_str source)
{
    int cause;
    PCRE2_SIZE offset;
    self->pattern = pcre2_compile((PCRE2_SPTR)source.ptr, source.len, PCRE2_MATCH_INVALID_UTF, &cause, &offset, NULL);
    if (!self->pattern) {
        PCRE2_UCHAR fault[160];
        pcre2_get_error_message(cause, fault, sizeof fault);
        return oa_fail(&self->call->error, OA_ERROR_INVALID,
                       "the pattern is not a regular expression: %s at offset %zu", (const char *)fault,
                       (size_t)offset);
    }
    pcre2_jit_compile(self->pattern, PCRE2_JIT_COMPLETE);
    self->match = pcre2_match_data_create(1, NULL);
    return true;
}

bool search_run(tool_call *call)
{
    const tools_search *args = call->args;
    search self = {
        .call = call,
        .deadline = clock_steady() + SEARCH_TIMEOUT_MS,
        .found.arena = call->arena,
    };
    workspace_place place;
    if (!permit_tree(call, args->path.len > 0 ? args->path : OA_STR("."), &place) ||
        !view_staged_paths(call, &self.staged) || !compile(&self, args->pattern))
        return false;
    bool searched = search_file(&self, place.path) || self.too_large > 0 || search_folder(&self, place.path);
    pcre2_match_data_free(self.match);
    pcre2_code_free(self.pattern);
    return searched && answer(&self, place.path);
}
