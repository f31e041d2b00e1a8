#include "engine/model/local/launch.h"

#include "engine/base/log.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#define WORKER_NAME "conifer-worker"
#define GGUF_MAGIC "GGUF"

static const char *resolved(const char *path, oa_arena *arena)
{
    char full[PATH_MAX];
    return realpath(path, full) ? oa_str_copy(arena, oa_cstr(full)).ptr : NULL;
}

static const char *folder_of(const char *absolute_path, oa_arena *arena)
{
    return oa_str_format(arena, "%.*s", (int)(strrchr(absolute_path, '/') - absolute_path), absolute_path).ptr;
}

static bool check_gguf(const char *path, oa_error *error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return oa_fail_errno(error, "cannot open the model %s", path);
    char magic[sizeof GGUF_MAGIC] = {0};
    bool is_gguf = read(fd, magic, strlen(GGUF_MAGIC)) > 0 && strcmp(magic, GGUF_MAGIC) == 0;
    close(fd);
    return is_gguf || oa_fail(error, OA_ERROR_INVALID, "%s is not a GGUF file; `conifer pull` gets one", path);
}

static bool find_program(worker_launch *self, const char *given, oa_arena *arena, oa_error *error)
{
    const char *host = resolved("/proc/self/exe", arena);
    const char *path = given ? given : oa_str_format(arena, "%s/" WORKER_NAME, host ? folder_of(host, arena) : ".").ptr;
    self->program = resolved(path, arena);
    return (self->program && access(self->program, X_OK) == 0) ||
           oa_fail(error, OA_ERROR_UNAVAILABLE,
                   "there is no program %s, as this build has no llama.cpp; tools/serve installs it, or use --upstream",
                   path);
}

static oa_str id_of(const char *path, oa_arena *arena)
{
    oa_str name = oa_cstr(basename(path));
    size_t stem = name.len > strlen(".gguf") ? name.len - strlen(".gguf") : name.len;
    bool has_suffix = oa_str_is_nocase(oa_str_slice(name, stem, name.len), ".gguf");
    return oa_str_copy(arena, has_suffix ? oa_str_slice(name, 0, stem) : name);
}

bool worker_launch_prepare(worker_launch *self, const model_options *options, oa_arena *arena, oa_error *error)
{
    if (!check_gguf(options->path, error) || !find_program(self, options->worker_program, arena, error))
        return false;
    const char *path = resolved(options->path, arena);
    if (!path)
        return oa_fail_errno(error, "cannot open the model %s", options->path);
    self->model_id = id_of(options->path, arena);
    self->load = (worker_load){
        .path = oa_cstr(path),
        .context_tokens = options->context_tokens,
        .threads = options->threads,
        .no_tuned_kernels = options->no_tuned_kernels,
        .embeds_only = options->embeds_only,
    };
    self->sandbox = sandbox_new();
    return true;
}

void worker_launch_release(worker_launch *self)
{
    sandbox_free(self->sandbox);
}

/* A model in several files is named by the first, and llama.cpp looks for the others beside it. */
static sandbox_policy policy_for(const worker_launch *self, oa_arena *arena)
{
    const char *model_path = self->load.path.ptr;
    bool is_split = strstr(basename(model_path), "-00001-of-") != NULL;
    const char *const readable[] = {
        self->program,
        is_split ? folder_of(model_path, arena) : model_path,
        resolved(LLAMA_LIBRARY_FOLDER, arena),
        resolved(oa_str_format(arena, "%s/../lib/conifer", folder_of(self->program, arena)).ptr, arena),
        "/sys/devices/system/cpu",
    };
    sandbox_policy policy = {0};
    for (size_t i = 0; i < OA_COUNT(readable); i++)
        if (readable[i])
            sandbox_add(&policy, SANDBOX_READ, readable[i], arena);
    return policy;
}

worker_link *worker_launch_start(const worker_launch *self, oa_arena *arena, oa_error *error)
{
    /* The Host's environment may hold keys, and the worker needs none of it. */
    process_command command = {.argv = PROCESS_ARGV(self->program), .env = (const char *const[]){NULL}};
    sandbox_policy policy = policy_for(self, arena);
    oa_error why_not;
    bool sandboxed = sandbox_wrap(self->sandbox, &policy, &command, arena, &why_not);
    if (!sandboxed)
        log_warning("the model runs without a sandbox: %s", why_not.message);

    worker_link *link = worker_link_start(&command, error);
    worker_command load = {.which = WORKER_COMMAND_IS_LOAD, .load = self->load};
    load.load.sandboxed = sandboxed;
    if (link && worker_link_send(link, &load, arena, error))
        return link;
    worker_link_stop(link);
    error->kind = OA_ERROR_UNAVAILABLE;
    return NULL;
}
