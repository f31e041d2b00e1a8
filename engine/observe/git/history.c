/* The short questions that a sweep asks git. */
#include "engine/observe/git/command.h"
#include "oa/buf.h"

#include <inttypes.h>
#include <stdlib.h>

#define TIMEOUT_MS (INT64_C(10) * 60 * 1000)
#define MAX_OUTPUT ((size_t)1 << 30)

typedef struct word_list {
    OA_LIST_OF(const char *);
} word_list;

static void add_words(word_list *list, const char *const *words, oa_arena *arena)
{
    for (; *words; words++)
        OA_APPEND(arena, list, *words);
}

/* No GIT_DIR or its like is inherited. The user's own config is read, for its safe.directory. */
static const char *const *environment(oa_arena *arena)
{
    static const char *const inherited[] = {"PATH", "HOME", "XDG_CONFIG_HOME"};
    word_list variables = {0};
    /* A partial clone would fetch what it lacks, through a program that its config names. */
    add_words(&variables, PROCESS_ARGV("GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_FLUSH=0", "LC_ALL=C"), arena);
    for (size_t i = 0; i < OA_COUNT(inherited); i++) {
        const char *value = getenv(inherited[i]);
        if (value)
            OA_APPEND(arena, &variables, oa_str_format(arena, "%s=%s", inherited[i], value).ptr);
    }
    OA_APPEND(arena, &variables, NULL);
    return variables.items;
}

process_command history_command(const history *self, const char *const *words)
{
    word_list argv = {0};
    add_words(&argv,
              PROCESS_ARGV("git", "-C", self->path, "--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=", "-c",
                           "core.hooksPath=/dev/null"),
              self->arena);
    add_words(&argv, words, self->arena);
    OA_APPEND(self->arena, &argv, NULL);
    return (process_command){.argv = argv.items, .env = environment(self->arena)};
}

bool history_fail(oa_str complaint, process_exit exit, oa_error *error)
{
    oa_str line, last = {0};
    for (oa_str rest = oa_str_trim(complaint); oa_str_split(&rest, '\n', &line);)
        if (!oa_str_starts_with(last, "fatal: "))
            last = line;
    if (last.len == 0)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "git ended with the status %d", exit.status);
    return oa_fail(error, OA_ERROR_UNAVAILABLE, "git says: %.*s", OA_STR_ARG(last));
}

static bool is_stopped(void *context)
{
    const history *self = context;
    return self->stop && *self->stop;
}

static bool run(const history *self, const char *const *words, oa_str input, process_result *result, oa_error *error)
{
    process_job job = {
        .command = history_command(self, words),
        .input = input,
        .output_limit = MAX_OUTPUT,
        .timeout_ms = TIMEOUT_MS,
        .is_cancelled = is_stopped,
        .context = (void *)self,
    };
    if (!process_run(&job, self->arena, result, error))
        return false;
    if (result->timed_out || result->truncated)
        return oa_fail(error, OA_ERROR_TOO_LARGE, "git %s took more than ten minutes or 1 GiB", words[0]);
    return true;
}

/* The lines of a command that must succeed. */
static bool ask(const history *self, const char *const *words, oa_str input, oa_str *out, oa_error *error)
{
    process_result result;
    if (!run(self, words, input, &result, error))
        return false;
    *out = result.out.len > 0 ? oa_str_slice(result.out, 0, result.out.len - 1) : (oa_str){0};
    return result.exit.status == 0 || history_fail(result.err, result.exit, error);
}

bool history_find_top(const history *self, oa_str *top, oa_error *error)
{
    oa_str in_tree;
    if (!ask(self, PROCESS_ARGV("rev-parse", "--is-inside-work-tree"), (oa_str){0}, &in_tree, error))
        return false;
    const char *option = oa_str_is(in_tree, "true") ? "--show-toplevel" : "--absolute-git-dir";
    return ask(self, PROCESS_ARGV("rev-parse", option), (oa_str){0}, top, error);
}

bool history_find_tip(const history *self, history_tip *tip, oa_error *error)
{
    /* --revs-only prints nothing for a HEAD without commits. */
    oa_str rest, shallow = {0}, prefix = {0};
    if (!ask(self, PROCESS_ARGV("rev-parse", "--is-shallow-repository", "--show-prefix", "--revs-only", "HEAD"),
             (oa_str){0}, &rest, error))
        return false;
    oa_str_split(&rest, '\n', &shallow);
    oa_str_split(&rest, '\n', &prefix);
    if (prefix.len > 0)
        return oa_fail(error, OA_ERROR_INVALID, "it is not a repository, only a folder in one");
    *tip = (history_tip){.sha = oa_str_copy(self->arena, rest), .shallow = oa_str_is(shallow, "true")};
    /* Nor for a branch whose file is damaged, which this refuses. */
    return rest.len > 0 || ask(self, PROCESS_ARGV("symbolic-ref", "HEAD"), (oa_str){0}, &rest, error);
}

static bool ask_lines(const history *self, const char *const *words, oa_str_list *lines, oa_error *error)
{
    oa_str rest;
    *lines = (oa_str_list){0};
    if (!ask(self, words, (oa_str){0}, &rest, error))
        return false;
    for (oa_str line; oa_str_split(&rest, '\n', &line);)
        OA_APPEND(self->arena, lines, line);
    return true;
}

bool history_list(const history *self, oa_str tip, oa_str_list *lineages, oa_error *error)
{
    *lineages = (oa_str_list){0};
    return !tip.ptr || ask_lines(self, PROCESS_ARGV("rev-list", "--parents", tip.ptr, "--"), lineages, error);
}

bool history_list_between(const history *self, int64_t start, int64_t end, int limit, oa_str_list *lineages,
                          oa_error *error)
{
    return ask_lines(self,
                     PROCESS_ARGV("rev-list", "--parents", "--branches", "--remotes", "--tags",
                                  oa_str_format(self->arena, "--max-age=%" PRId64, start / 1000).ptr,
                                  oa_str_format(self->arena, "--min-age=%" PRId64, end / 1000).ptr,
                                  oa_str_format(self->arena, "--max-count=%d", limit).ptr, "--"),
                     lineages, error);
}

/* "Name <email>", where the name may be missing. */
static history_person read_person(oa_str line)
{
    oa_str name = {0};
    oa_str_split(&line, '<', &name);
    if (oa_str_ends_with(name, " "))
        name.len--;
    return (history_person){.name = name, .email = line.len > 0 ? oa_str_slice(line, 0, line.len - 1) : OA_STR("")};
}

bool history_map(const history *self, history_person_list signers, history_person_list *authors, oa_error *error)
{
    oa_buf input = {.arena = self->arena};
    for (size_t i = 0; i < signers.count; i++)
        oa_buf_printf(&input, "%.*s <%.*s>\n", OA_STR_ARG(signers.items[i].name), OA_STR_ARG(signers.items[i].email));
    oa_str rest = {0};
    if (signers.count > 0 && !ask(self, PROCESS_ARGV("check-mailmap", "--stdin"), oa_buf_str(&input), &rest, error))
        return false;
    *authors = (history_person_list){0};
    for (oa_str line; oa_str_split(&rest, '\n', &line);)
        OA_APPEND(self->arena, authors, read_person(line));
    return authors->count == signers.count ||
           oa_fail(error, OA_ERROR_INTERNAL, "git mapped %zu authors of %zu", authors->count, signers.count);
}
