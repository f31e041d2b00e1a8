#include "engine/pending/diff.h"

#include "engine/base/durable.h"
#include "engine/base/process.h"
#include "oa/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define DIFF_TIMEOUT_MS 30000

static bool needs_escape(unsigned char byte)
{
    return byte < ' ' || byte == 0x7f || byte == '"' || byte == '\\';
}

/* As `patch` and git read it: in C's quotes if it could pass for more than a name, and before a tab if it holds a
 * space. */
static const char *label(const char *side, oa_str path, oa_str content, oa_arena *arena)
{
    if (!content.ptr)
        return "/dev/null";
    oa_buf name = {.arena = arena};
    for (const unsigned char *byte = (const unsigned char *)path.ptr; *byte; byte++)
        oa_buf_printf(&name, needs_escape(*byte) ? "\\%03o" : "%c", *byte);
    if (name.len > path.len)
        return oa_str_format(arena, "\"%s/%s\"", side, oa_buf_str(&name).ptr).ptr;
    return oa_str_format(arena, "%s/%s%s", side, path.ptr, strchr(path.ptr, ' ') ? "\t" : "").ptr;
}

static bool run_diff(oa_str path, oa_str before, oa_str after, const char *before_file, oa_arena *arena, oa_str *text,
                     oa_error *error)
{
    process_job job = {
        .command.argv = PROCESS_ARGV("diff", "--unified", "--text", "--label", label("a", path, before, arena),
                                     "--label", label("b", path, after, arena), "--", before_file, "-"),
        .command.env = PROCESS_ARGV("LC_ALL=C"),
        .input = after,
        .output_limit = SIZE_MAX,
        .timeout_ms = DIFF_TIMEOUT_MS,
    };
    process_result result;
    if (!process_run(&job, arena, &result, error))
        return oa_fail_context(error, "cannot make a diff");
    if (result.timed_out || result.exit.status > 1)
        return oa_fail(error, OA_ERROR_INTERNAL, "cannot make a diff of %s: %s", path.ptr,
                       result.timed_out ? "it took too long" : result.err.ptr);
    *text = result.out;
    return true;
}

static unified_diff measure(oa_str text)
{
    if (text.len == 0)
        return (unified_diff){0};
    unified_diff out = {.text = oa_utf8_truncate(text, DIFF_LIMIT), .truncated = text.len > DIFF_LIMIT};
    bool in_hunks = false;
    for (oa_str line; oa_str_split(&text, '\n', &line);) {
        in_hunks |= oa_str_starts_with(line, "@@");
        out.added += in_hunks && oa_str_starts_with(line, "+");
        out.removed += in_hunks && oa_str_starts_with(line, "-");
    }
    return out;
}

bool diff_make(oa_str path, oa_str before, oa_str after, const char *scratch, oa_arena *arena, unified_diff *out,
               oa_error *error)
{
    *out = (unified_diff){0};
    if (oa_str_has_nul(before) || oa_str_has_nul(after))
        return true;
    oa_buf name = {.arena = arena};
    oa_buf_printf(&name, "%s/" DURABLE_DRAFT "XXXXXX", scratch);
    int fd = mkostemp(name.data, O_CLOEXEC);
    if (fd < 0)
        return oa_fail_errno(error, "cannot create a file in %s", scratch);

    oa_str text = {0};
    bool ok = (oa_file_write_fd(fd, before) || oa_fail_errno(error, "cannot write %s", name.data)) &&
              run_diff(path, before, after, name.data, arena, &text, error);
    close(fd);
    unlink(name.data);
    *out = measure(text);
    return ok;
}
