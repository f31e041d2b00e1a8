#include "engine/canopy/jail.h"

#include "engine/canopy/harness/harness.h"
#include "engine/canopy/tunnel.h"
#include "engine/workspace/guard.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static bool lies_in(const char *path, const char *folder)
{
    return !oa_str_starts_with(workspace_relative(folder, oa_cstr(path)), "/");
}

static bool check_folder(const canopy_parts *parts, const char *asked, char *real, oa_error *error)
{
    struct stat status;
    if (!realpath(asked, real) || stat(real, &status) != 0)
        return oa_fail_errno(error, "cannot work in %s", asked);
    if (!S_ISDIR(status.st_mode))
        return oa_fail(error, OA_ERROR_INVALID, "cannot work in %s: it is not a folder", asked);
    if (lies_in(real, parts->home))
        return oa_fail(error, OA_ERROR_INVALID, "cannot work in %s: no leg may see the Host's home", asked);
    if (lies_in(HARNESS_HOME, real) || lies_in(real, "/proc") || lies_in(real, "/sys"))
        return oa_fail(error, OA_ERROR_INVALID, "cannot work in %s: it is the system's", asked);
    return true;
}

const char *jail_find_folder(const canopy_parts *parts, oa_str cwd, oa_arena *arena, oa_error *error)
{
    char *real = oa_arena_alloc(arena, PATH_MAX);
    if (cwd.len == 0 || oa_str_has_nul(cwd))
        oa_error_set(error, OA_ERROR_INVALID, "cwd must name a folder");
    else if (check_folder(parts, cwd.ptr[0] == '/' ? cwd.ptr : workspace_join(oa_cstr(parts->root), cwd, arena).ptr,
                          real, error))
        return real;
    error->kind = OA_ERROR_INVALID;
    return NULL;
}

typedef struct layout {
    const workspace *space;
    oa_str home; /* as seen from the folder */
    oa_arena *arena;
    sandbox_policy *policy;
} layout;

/* As for the Host's own agents: secrets are hidden, and .git, whose hooks would run outside, cannot be changed. */
static bool shield(void *context, oa_str path, workspace_kind kind)
{
    const layout *self = context;
    oa_str name = workspace_name_of(path);
    bool is_secret = kind == WORKSPACE_SPECIAL || guard_by_name(self->space, TOOLS_GRANT_KIND_READ, path).what;
    bool is_git = oa_str_is_nocase(name, ".git");
    bool leads_home = grants_path_covers(path, self->home); /* a mount cannot be renamed from under the home */
    if (kind != WORKSPACE_LINK && (is_secret || is_git || leads_home))
        sandbox_add(self->policy,
                    is_secret ? SANDBOX_MASK
                    : is_git  ? SANDBOX_READ
                              : SANDBOX_WRITE,
                    workspace_absolute(self->space, path, self->arena).ptr, self->arena);
    return !is_secret && !is_git && !oa_str_is(name, "node_modules");
}

static bool show_folder(const canopy_parts *parts, const char *folder, sandbox_policy *policy, oa_arena *arena,
                        oa_error *error)
{
    /* Not workspace_open(), which would disturb the umask under the Host's other threads. */
    const workspace space = {
        .root = folder, .home = parts->home, .root_fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC)};
    if (space.root_fd < 0)
        return oa_fail_errno(error, "cannot open %s", folder);
    sandbox_add(policy, SANDBOX_WRITE, folder, arena);
    layout self = {
        .space = &space, .home = workspace_relative(folder, oa_cstr(parts->home)), .arena = arena, .policy = policy};
    workspace_walk(&space, OA_STR("."), shield, &self);
    close(space.root_fd);
    if (lies_in(parts->home, folder) || lies_in(parts->home, "/usr"))
        sandbox_add(policy, SANDBOX_MASK, parts->home, arena);
    return true;
}

/* A program from npm needs the packages beside it, and Node. Returns the PATH that finds that. */
static oa_str show_program(const char *program, sandbox_policy *policy, oa_arena *arena)
{
    static const char modules[] = "/node_modules/";
    static const oa_str system_path = OA_STR_INIT("/usr/local/bin:/usr/bin:/bin");
    const char *packages = strstr(program, modules);
    size_t shown = packages ? (size_t)(packages - program) + strlen(modules) : strlen(program);
    sandbox_add(policy, SANDBOX_READ, oa_str_copy(arena, (oa_str){program, shown}).ptr, arena);
    const char *node = packages ? harness_find_in_path("node", arena) : NULL;
    if (!node)
        return system_path;
    sandbox_add(policy, SANDBOX_READ, node, arena);
    return oa_str_format(arena, "%s:%s", dirname(oa_arena_copy(arena, node, strlen(node) + 1)), system_path.ptr);
}

bool jail_command(const canopy_parts *parts, const verdict *admitted, const canopy_task *task,
                  const proxy_minted_token *token, oa_arena *arena, process_command *command, oa_error *error)
{
    sandbox_policy policy = {.network = admitted->instance.network.value, .nests = true};
    const char *conifer = harness_locate(&conifer_harness, (oa_str){0}, arena, error);
    if (!conifer || !show_folder(parts, task->cwd.ptr, &policy, arena, error))
        return false;
    sandbox_add(&policy, SANDBOX_READ, conifer, arena);

    word_list argv = {.arena = arena}, env = {.arena = arena};
    words_add(&argv, conifer, "leg", "enter", policy.network ? "--no-tunnel" : "--tunnel", "--");
    words_add(&env, "HOME=" HARNESS_HOME);
    words_format(&env, "PATH=%s", show_program(admitted->program, &policy, arena).ptr);
    const harness_job job = {.program = admitted->program,
                             .goal = task->goal,
                             .model = admitted->model,
                             .proxy_url = policy.network ? token->url : OA_STR(TUNNEL_URL),
                             .token = token->token};
    harness_of(task->harness)->compose(&job, &argv, &env);
    *command = (process_command){.argv = words_finish(&argv), .env = words_finish(&env), .cwd = task->cwd.ptr};
    return sandbox_wrap(parts->sandbox, &policy, command, arena, error);
}
