#include "engine/base/sandbox.h"

#include "engine/base/words.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PROBE_TIMEOUT_MS 20000

struct sandbox {
    pthread_mutex_t lock;
    bool probed;
    oa_error fault; /* of kind NONE if it works */
};

/* What programs need in order to run. The rest of /etc holds secrets. */
static const char *const system_paths[] = {
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/passwd",
    "/etc/group",
    "/etc/nsswitch.conf",
    "/etc/localtime",
    "/etc/ssl/certs",
    "/etc/hosts",
    "/etc/resolv.conf",
};

/* A mount whose path is known to exist, in its one spelling. */
typedef struct real_mount {
    sandbox_access access;
    const char *path;
    bool is_folder;
} real_mount;

typedef struct real_mounts {
    OA_LIST_OF(real_mount);
} real_mounts;

static bool passes_a_link(const char *path)
{
    struct open_how how = {.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
    int fd = (int)syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof how);
    if (fd >= 0)
        close(fd);
    return fd < 0 && errno == ELOOP;
}

/* A folder sorts before all that lies in it, and so is mounted first. */
static int compare_mounts(const void *left, const void *right)
{
    const real_mount *a = left, *b = right;
    int by_path = strcmp(a->path, b->path);
    return by_path ? by_path : (int)a->access - (int)b->access;
}

static bool resolve_mounts(const sandbox_policy *policy, oa_arena *arena, real_mounts *mounts, oa_error *error)
{
    if (policy->mounts.count > SANDBOX_MAX_MOUNTS)
        return oa_fail(error, OA_ERROR_TOO_LARGE, "the sandbox takes at most %d paths to show or hide, not %zu",
                       SANDBOX_MAX_MOUNTS, policy->mounts.count);
    for (size_t i = 0; i < policy->mounts.count; i++) {
        sandbox_mount mount = policy->mounts.items[i];
        char real[PATH_MAX];
        struct stat status;
        if (!realpath(mount.path, real) || stat(real, &status) != 0) {
            if (errno == ENOENT || errno == ENOTDIR || errno == ELOOP)
                continue;
            return oa_fail_errno(error, "cannot prepare %s for the sandbox", mount.path);
        }
        if (mount.access != SANDBOX_MASK && passes_a_link(mount.path))
            return oa_fail(error, OA_ERROR_DENIED, "the sandbox cannot show %s: a symbolic link leads it to %s",
                           mount.path, real);
        OA_APPEND(arena, mounts,
                  (real_mount){mount.access, oa_str_copy(arena, oa_cstr(real)).ptr, S_ISDIR(status.st_mode)});
    }
    if (mounts->count > 0)
        qsort(mounts->items, mounts->count, sizeof *mounts->items, compare_mounts);
    return true;
}

static void add_mount(word_list *argv, const real_mount *mount)
{
    if (mount->access != SANDBOX_MASK)
        words_add(argv, mount->access == SANDBOX_WRITE ? "--bind" : "--ro-bind", mount->path, mount->path);
    else if (mount->is_folder)
        words_add(argv, "--tmpfs", mount->path);
    else
        words_add(argv, "--ro-bind", "/dev/null", mount->path); /* a device, on a mount that allows none */
}

static void add_system(word_list *argv)
{
    for (size_t i = 0; i < OA_COUNT(system_paths); i++)
        words_add(argv, "--ro-bind-try", system_paths[i], system_paths[i]);
}

static void add_mounts(word_list *argv, real_mounts mounts)
{
    /* A mount of / stands in for the system's paths, but must not cover the sandbox's own /proc, /dev and /tmp. */
    size_t next = 0;
    while (next < mounts.count && strcmp(mounts.items[next].path, "/") == 0)
        add_mount(argv, &mounts.items[next++]);
    bool own_root = next == 0;
    if (own_root)
        add_system(argv);
    words_add(argv, "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp");
    while (next < mounts.count)
        add_mount(argv, &mounts.items[next++]);

    /* Last, since deeper mounts had to create their places. A write that would vanish then fails instead. */
    for (size_t i = 0; i < mounts.count; i++)
        if (mounts.items[i].access == SANDBOX_MASK && mounts.items[i].is_folder)
            words_add(argv, "--remount-ro", mounts.items[i].path);
    if (own_root)
        words_add(argv, "--remount-ro", "/");
}

static bool defines(const char *const *env, const char *setting)
{
    size_t name_length = strcspn(setting, "=") + 1;
    for (; env && *env; env++)
        if (strncmp(*env, setting, name_length) == 0)
            return true;
    return false;
}

/*
 * bubblewrap passes its own environment on, which keeps secrets off a command line that every user can read. The
 * loader's variables go on the command line all the same, or they would act on bubblewrap, outside.
 */
static const char *const *pass_environment(word_list *argv, const char *const *wanted)
{
    static const char *const defaults[] = {"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=/tmp", "LANG=C.UTF-8"};
    word_list env = {.arena = argv->arena};
    for (size_t i = 0; i < OA_COUNT(defaults); i++)
        if (!defines(wanted, defaults[i]))
            words_add(&env, defaults[i]);
    for (; wanted && *wanted; wanted++) {
        const char *equals = strchr(*wanted, '=');
        if (equals && strncmp(*wanted, "LD_", 3) == 0)
            words_add(argv, "--setenv", oa_str_format(argv->arena, "%.*s", (int)(equals - *wanted), *wanted).ptr,
                      equals + 1);
        else
            words_add(&env, *wanted);
    }
    return words_finish(&env);
}

static void wrap(real_mounts mounts, const sandbox_policy *policy, process_command *command, oa_arena *arena)
{
    word_list argv = {.arena = arena};
    words_add(&argv, "bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL");
    if (policy->network)
        words_add(&argv, "--share-net");
    if (policy->nests && getuid() == 0) /* the kernel lets no root without capabilities make a user namespace */
        words_add(&argv, "--uid", "65534", "--gid", "65534");
    add_mounts(&argv, mounts);
    const char *const *env = pass_environment(&argv, command->env);
    words_add(&argv, "--chdir", command->cwd ? command->cwd : "/", "--");
    words_add_all(&argv, command->argv);
    *command = (process_command){.argv = words_finish(&argv), .env = env, .cwd = "/"};
}

static void probe(oa_error *fault)
{
    oa_arena arena = {0};
    process_job job = {.command.argv = PROCESS_ARGV("true"), .timeout_ms = PROBE_TIMEOUT_MS, .output_limit = 200};
    process_result result;
    wrap((real_mounts){0}, &(sandbox_policy){0}, &job.command, &arena);
    if (!process_run(&job, &arena, &result, fault))
        oa_error_set(fault, OA_ERROR_UNAVAILABLE, "there is no sandbox (%s): install bubblewrap and restart the Host",
                     fault->message);
    else if (result.exit.status != 0)
        oa_error_set(fault, OA_ERROR_UNAVAILABLE,
                     "the sandbox does not work here (%.*s): bubblewrap needs unprivileged user namespaces",
                     OA_STR_ARG(oa_str_trim(result.err)));
    oa_arena_free(&arena);
}

sandbox *sandbox_new(void)
{
    sandbox *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

void sandbox_free(sandbox *self)
{
    if (self)
        pthread_mutex_destroy(&self->lock);
    free(self);
}

bool sandbox_works(sandbox *self, oa_error *error)
{
    pthread_mutex_lock(&self->lock);
    if (!self->probed)
        probe(&self->fault);
    self->probed = true;
    pthread_mutex_unlock(&self->lock);
    return self->fault.kind == OA_ERROR_NONE || oa_fail(error, self->fault.kind, "%s", self->fault.message);
}

void sandbox_add(sandbox_policy *policy, sandbox_access access, const char *path, oa_arena *arena)
{
    OA_APPEND(arena, &policy->mounts, (sandbox_mount){.access = access, .path = path});
}

bool sandbox_wrap(sandbox *self, const sandbox_policy *policy, process_command *command, oa_arena *arena,
                  oa_error *error)
{
    real_mounts mounts = {0};
    if (!sandbox_works(self, error) || !resolve_mounts(policy, arena, &mounts, error))
        return false;
    wrap(mounts, policy, command, arena);
    return true;
}
