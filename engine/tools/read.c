/* read_file and list_dir. */
#include "engine/text/text.h"
#include "engine/tools/plain_text.h"
#include "engine/tools/view.h"

#include <inttypes.h>

static int64_t count_lines(oa_str text)
{
    int64_t count = 0;
    for (oa_str line; text.len > 0 && oa_str_split(&text, '\n', &line);)
        count++;
    return count;
}

static oa_str skip_lines(oa_str text, int64_t count)
{
    for (oa_str line; count > 0 && oa_str_split(&text, '\n', &line);)
        count--;
    return text;
}

/* As many whole lines as fit. A first line that is too long is given whole, for call_answer() to cut. */
static oa_str first_page(oa_str text, size_t limit)
{
    if (text.len <= limit)
        return text;
    const char *end = memrchr(text.ptr, '\n', limit);
    if (!end)
        end = memchr(text.ptr, '\n', text.len);
    return end ? oa_str_slice(text, 0, (size_t)(end - text.ptr) + 1) : text;
}

bool read_file_run(tool_call *call)
{
    const tools_read_file *args = call->args;
    workspace_place place;
    workspace_file file;
    if (!permit_path(call, TOOLS_GRANT_KIND_READ, args->path, &place) || !view_read_existing(call, place.path, &file) ||
        !plain_text_check(file.content, place.path, &call->error))
        return false;

    oa_str text = plain_text_of(file.content, call->arena);
    int64_t total = count_lines(text), first = args->from_line.set ? args->from_line.value : 1;
    if (first > 1 && first > total)
        return oa_fail(&call->error, OA_ERROR_INVALID, "%s ends at line %" PRId64, place.path.ptr, total);
    oa_str page = first_page(skip_lines(text, first - 1), call_output_limit(call));
    int64_t shown = count_lines(page);
    call_answer(
        call, oa_str_format(call->arena, "read %" PRId64 " line%s of %s", shown, shown == 1 ? "" : "s", place.path.ptr),
        page);
    if (first + shown <= total) {
        call->result.truncated = true;
        call_remark(call, "the file has %" PRId64 " lines; go on with from_line %" PRId64, total, first + shown);
    }
    return true;
}

bool list_dir_run(tool_call *call)
{
    const tools_list_dir *args = call->args;
    workspace_place place;
    pending_path_list staged;
    workspace_entry_list entries;
    if (!permit_tree(call, args->path.len > 0 ? args->path : OA_STR("."), &place) ||
        !view_staged_paths(call, &staged) || !view_list(call, staged, place.path, call->arena, &entries))
        return false;

    oa_buf text = {.arena = call->arena};
    for (size_t i = 0; i < entries.count; i++) {
        oa_buf_add(&text, text_for_log(entries.items[i].name, call->arena));
        oa_buf_puts(&text, entries.items[i].kind == WORKSPACE_FOLDER ? "/\n" : "\n");
    }
    oa_str summary =
        oa_str_format(call->arena, "%zu entr%s in %s", entries.count, entries.count == 1 ? "y" : "ies", place.path.ptr);
    return call_answer(call, summary, oa_buf_str(&text));
}
