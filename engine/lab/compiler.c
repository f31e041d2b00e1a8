#include "engine/lab/compiler.h"

#include "engine/lab/texts.h"

#define TIMEOUT_MS 60000
#define MAX_LIBRARY ((size_t)1 << 20)
#define MAX_MESSAGE_LINES 200
#define MAX_WARNINGS 16384
#define NO_SUCH_PROGRAM 127

/* The scripts are fixed, and get users' bytes on standard input. All that they write vanishes with the sandbox. */
#define SCRIPT_START "set -e; ulimit -v 1048576; ulimit -f 65536; cd /tmp; "

static const char build_script[] =
    SCRIPT_START "mkdir conifer; printf %s \"$KERNEL_HEADER\" > conifer/kernel.h; cat > kernel.c; "
                 "cc -std=gnu11 -O3 -march=native -fno-math-errno -Wall -Werror=implicit-function-declaration -I. "
                 "-fPIC -shared -s -Wl,-z,defs -o kernel.so kernel.c -lm >&2; cat kernel.so";

static const char symbols_script[] = SCRIPT_START "cat > kernel.so; nm --dynamic --format=posix kernel.so";

static bool run_script(const compiler *self, const char *script, oa_str input, process_result *result, oa_error *error)
{
    const char *header = oa_str_format(self->arena, "KERNEL_HEADER=%s", lab_text_kernel).ptr;
    process_job job = {
        .command = {.argv = PROCESS_ARGV("sh", "-c", script), .env = PROCESS_ARGV(header)},
        .input = input,
        .output_limit = MAX_LIBRARY,
        .timeout_ms = TIMEOUT_MS,
        .is_cancelled = self->cancel.is_cancelled,
        .context = self->cancel.context,
    };
    if (!sandbox_wrap(self->sandbox, &(sandbox_policy){0}, &job.command, self->arena, error) ||
        !process_run(&job, self->arena, result, error))
        return false;
    if (result->timed_out)
        return oa_fail(error, OA_ERROR_INVALID, "the source takes more than %d s to compile", TIMEOUT_MS / 1000);
    return result->exit.status != NO_SUCH_PROGRAM ||
           oa_fail(error, OA_ERROR_UNAVAILABLE, "kernels need `cc` and `nm` on the Host's system; install gcc");
}

static bool fail_with_messages(oa_str messages, oa_arena *arena, oa_error *error)
{
    oa_violation_list lines = {0};
    oa_str first_error = {0};
    for (oa_str rest = oa_str_trim(messages), line; oa_str_split(&rest, '\n', &line);) {
        line = oa_str_copy(arena, line);
        if (!first_error.ptr && (strstr(line.ptr, "error: ") || strstr(line.ptr, "undefined reference")))
            first_error = line;
        if (lines.count < MAX_MESSAGE_LINES)
            OA_APPEND(arena, &lines, (oa_violation){.path = OA_STR("/source"), .message = line});
    }
    oa_error_set(error, OA_ERROR_INVALID, "the source does not compile: %.*s",
                 OA_STR_ARG(first_error.ptr ? first_error : oa_str_trim(messages)));
    error->violations = lines;
    return false;
}

bool compiler_build(const compiler *self, oa_str source, compiled *out, oa_error *error)
{
    if (source.len > COMPILER_MAX_SOURCE)
        return oa_fail(error, OA_ERROR_TOO_LARGE, "a kernel's source may take %zu KiB", COMPILER_MAX_SOURCE >> 10);
    if (oa_str_has_nul(source))
        return oa_fail(error, OA_ERROR_INVALID, "the source holds a NUL, as UTF-16 does: save it as UTF-8");
    process_result result;
    if (!run_script(self, build_script, source, &result, error))
        return false;
    if (result.exit.status != 0)
        return fail_with_messages(result.err, self->arena, error);
    if (result.out.len >= MAX_LIBRARY)
        return oa_fail(error, OA_ERROR_TOO_LARGE, "a compiled kernel may take %zu KiB", MAX_LIBRARY >> 10);
    *out = (compiled){.library = result.out};
    if (result.err.len > 0)
        out->warnings = oa_utf8_truncate(result.err, MAX_WARNINGS);
    return true;
}

/* Each line is as in "expf@GLIBC_2.27 U". */
bool compiler_list_symbols(const compiler *self, oa_str library, library_symbols *symbols, oa_error *error)
{
    process_result result;
    if (!run_script(self, symbols_script, library, &result, error))
        return false;
    if (result.exit.status != 0)
        return oa_fail(error, OA_ERROR_INVALID, "its symbols cannot be read: %.*s", OA_STR_ARG(result.err));
    *symbols = (library_symbols){0};
    oa_str line, versioned, name, kind;
    for (oa_str rest = result.out; oa_str_split(&rest, '\n', &line);) {
        if (!oa_str_split(&line, ' ', &versioned) || !oa_str_split(&line, ' ', &kind) ||
            !oa_str_split(&versioned, '@', &name))
            continue;
        oa_str_list *list = oa_str_is(kind, "U") || oa_str_is(kind, "w") ? &symbols->imported : &symbols->exported;
        OA_APPEND(self->arena, list, oa_str_copy(self->arena, name));
    }
    return true;
}
