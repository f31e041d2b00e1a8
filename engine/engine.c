#include "engine/engine.h"

#include "engine/agent/tasks.h"
#include "engine/archive/archive.h"
#include "engine/archive/find/find.h"
#include "engine/archive/import/watcher.h"
#include "engine/archive/passes.h"
#include "engine/base/keychain.h"
#include "engine/base/sandbox.h"
#include "engine/canopy/canopy.h"
#include "engine/config/config.h"
#include "engine/inference/store.h"
#include "engine/inference/turns.h"
#include "engine/journal/journal.h"
#include "engine/lab/files.h"
#include "engine/lab/lab.h"
#include "engine/mcp/mcp.h"
#include "engine/model/model.h"
#include "engine/model/pull/library.h"
#include "engine/observe/git/sweeper.h"
#include "engine/observe/observe.h"
#include "engine/peers/identity.h"
#include "engine/peers/peers.h"
#include "engine/pending/pending.h"
#include "engine/recorder/recorder.h"
#include "engine/recorder/transcript.h"
#include "engine/sessions/sessions.h"
#include "engine/tools/tools.h"
#include "engine/workflow/run/runs.h"
#include "engine/workspace/workspace.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool find_root(engine *self, oa_error *error)
{
    const char *root = self->config->serve->root.ptr;
    struct stat status;
    self->root = realpath(root, oa_arena_alloc(&self->arena, PATH_MAX));
    if (!self->root || stat(self->root, &status) != 0)
        return oa_fail_errno(error, "cannot use %s as the root", root);
    if (!S_ISDIR(status.st_mode))
        return oa_fail(error, OA_ERROR_INVALID, "cannot use %s as the root: it is not a folder", root);
    return true;
}

static bool open_journal(engine *self, oa_error *error)
{
    self->journal = journal_open(self->home, self->clock, error);
    return self->journal != NULL;
}

static bool open_credentials(engine *self, oa_error *error)
{
    return keychain_ensure(self->home, CONFIG_OPERATOR_KEY, &self->arena, &self->operator_credential, NULL, error) &&
           peers_migrate(self->journal, error) && identity_load(self->journal, &self->arena, &self->endpoint_id, error);
}

static bool open_archive(engine *self, oa_error *error)
{
    self->passes = passes_new(self->clock, &self->arena);
    self->archive = archive_open(self->home, self->clock, error);
    return self->archive != NULL;
}

static bool open_watcher(engine *self, oa_error *error)
{
    self->watcher = watcher_open(self->archive, self->journal, self->root, error);
    return self->watcher != NULL;
}

static bool open_observe(engine *self, oa_error *error)
{
    (void)error;
    self->observe = observe_open(self->clock, OBSERVE_DEADLINE_MS);
    self->git_sweeper = git_sweeper_open(self->home, self->clock);
    observe_register(self->observe, &git_surface, self->git_sweeper);
    return true;
}

static bool open_tools(engine *self, oa_error *error)
{
    tools_grants *grants = OA_NEW(&self->arena, tools_grants);
    if (!grants_compose(self->config->serve->grant, self->root, &self->arena, grants, error))
        return false;
    self->grants = grants;
    self->workspace = workspace_open(self->root, self->home, error);
    self->pending = self->workspace ? pending_open(self->journal, self->clock, self->workspace, error) : NULL;
    if (!self->pending)
        return false;
    self->mcp = mcp_open(self->config->mcp, self->root);
    self->toolbox = toolbox_open(&(toolbox_parts){
        .grants = grants,
        .workspace = self->workspace,
        .pending = self->pending,
        .sandbox = self->sandbox,
        .mcp = self->mcp,
        .observe = self->observe,
        .archive = self->archive,
        .semantic = self->semantic,
        .serve_flags = self->serve_flags,
    });
    return true;
}

static bool start_model(engine *self, const char *name, oa_error *error)
{
    const control_serve_settings *serve = self->config->serve;
    model_options options = {
        .context_tokens = (int)serve->context_size.value,
        .threads = (int)serve->threads.value,
        .no_tuned_kernels = !serve->tuned_kernels.value,
        .upstream_url = serve->upstream.ptr,
        .upstream_model = serve->upstream_model.ptr,
        .queue_limit = (size_t)serve->queue_limit.value,
        .overseer = registry_overseer(self->kernels),
    };
    if (name && !model_library_resolve(self->home, name, &self->arena, &options.path, error))
        return false;
    self->model = model_open(&options, error);
    self->lab = lab_open(&(lab_options){
        .home = self->home,
        .model = self->model,
        .model_path = options.path,
        .registry = self->kernels,
        .sandbox = self->sandbox,
    });
    return self->model != NULL;
}

/* A Config names its own model, unless the settings say where that is now. */
static bool open_model(engine *self, oa_error *error)
{
    const control_serve_settings *serve = self->config->serve;
    if (!serve->config.ptr)
        return start_model(self, serve->model.ptr, error);
    if (serve->upstream.ptr)
        return oa_fail(error, OA_ERROR_INVALID, "--config needs a local model, so it cannot go with --upstream");
    lab_config config;
    bool opened = files_read_named_config(self->home, serve->config, &self->arena, &config, error) &&
                  start_model(self, serve->model.ptr ? serve->model.ptr : config.weights.path.ptr, error) &&
                  lab_adopt_config((lab_visit){.lab = self->lab, .arena = &self->arena}, &config, error);
    return opened || oa_fail_context(error, "cannot start with the Config %s", serve->config.ptr);
}

static bool open_embedder(engine *self, oa_error *error)
{
    const control_serve_settings *serve = self->config->serve;
    const char *name = serve->embedding_model.ptr;
    model_options options = {
        .threads = (int)serve->threads.value,
        .no_tuned_kernels = !serve->tuned_kernels.value,
        .embeds_only = true,
        .upstream_url = serve->upstream_embedding_model.ptr ? serve->upstream.ptr : NULL,
        .upstream_model = serve->upstream_embedding_model.ptr,
        .queue_limit = (size_t)serve->queue_limit.value,
    };
    if (options.upstream_model && (name || !options.upstream_url))
        return oa_fail(error, OA_ERROR_INVALID,
                       "--upstream-embedding-model needs --upstream, and no --embedding-model");
    if (name && !model_library_resolve(self->home, name, &self->arena, &options.path, error))
        return oa_fail_context(error, "--embedding-model");
    self->embedder = model_open(&options, error);
    return self->embedder != NULL;
}

static bool open_search(engine *self, oa_error *error)
{
    self->semantic = semantic_open(self->archive, self->embedder, error);
    return self->semantic && find_migrate(self->archive, error);
}

static bool open_inference(engine *self, oa_error *error)
{
    self->turn_log = turn_log_open(self->clock);
    return inference_store_migrate(self->journal, error);
}

static bool open_recorder(engine *self, oa_error *error)
{
    const control_config *config = self->config;
    recorder_options options = {.home = self->home, .journal = self->journal, .clock = self->clock};
    if (config->recorder)
        options.min_free_bytes = config->recorder->min_free_bytes;
    OA_APPEND(&self->arena, &options.secrets, config->serve->auth_token);
    OA_APPEND(&self->arena, &options.secrets, self->operator_credential);
    OA_APPEND(&self->arena, &options.secrets, oa_str_trim(oa_cstr(getenv(MODEL_API_KEY_VARIABLE))));
    self->recorder = recorder_open(&options, error);
    if (self->recorder)
        observe_register(self->observe, &transcript_surface, self->recorder);
    return self->recorder != NULL;
}

static bool open_sessions(engine *self, oa_error *error)
{
    const control_serve_settings *serve = self->config->serve;
    sessions_options options = {
        .journal = self->journal,
        .clock = self->clock,
        .root = self->root,
        .heartbeat_secs = serve->heartbeat_secs.value,
        .max_external = serve->max_external_sessions.value,
        .emit_cancelled_state = serve->emit_cancelled_state.value,
        .on_end = watcher_notice_work,
        .context = self->watcher,
    };
    self->sessions = sessions_open(&options, error);
    return self->sessions != NULL;
}

static bool open_agents(engine *self, oa_error *error)
{
    self->agents = agents_open(self->home, error);
    return self->agents != NULL;
}

static bool open_ensembles(engine *self, oa_error *error)
{
    self->ensembles = ensembles_open(self->home, error);
    return self->ensembles != NULL;
}

static turn_parts turn_parts_of(const engine *self)
{
    return (turn_parts){
        .agents = self->agents,
        .model = self->model,
        .toolbox = self->toolbox,
        .pending = self->pending,
        .max_steps = self->config->serve->max_steps.value,
    };
}

static bool open_tasks(engine *self, oa_error *error)
{
    tasks_parts parts = {
        .turn = turn_parts_of(self),
        .journal = self->journal,
        .sessions = self->sessions,
        .clock = self->clock,
    };
    self->tasks = tasks_open(&parts, error);
    return self->tasks != NULL;
}

static bool open_runs(engine *self, oa_error *error)
{
    const control_serve_settings *serve = self->config->serve;
    runs_options options = {
        .root = self->root,
        .turn = turn_parts_of(self),
        .ensembles = self->ensembles,
        .journal = self->journal,
        .sessions = self->sessions,
        .clock = self->clock,
        .enabled = serve->enable,
        .enable_all = serve->enable_all.value,
        .sweep = serve->sweep.value,
    };
    self->runs = runs_open(&options, error);
    return self->runs != NULL;
}

static bool open_canopy(engine *self, oa_error *error)
{
    canopy_parts parts = {
        .home = self->home,
        .root = self->root,
        .journal = self->journal,
        .clock = self->clock,
        .sandbox = self->sandbox,
        .has_model = model_is_configured(self->model),
    };
    self->canopy = canopy_open(&parts, error);
    return self->canopy != NULL;
}

/* Each may use what those before it opened. */
/* clang-format off */
static bool (*const opening_steps[])(engine *self, oa_error *error) = {
    find_root,
    open_journal,
    open_credentials,
    open_archive,
    open_watcher,
    open_observe,
    open_embedder,
    open_search,
    open_tools,
    open_model,
    open_inference,
    open_recorder,
    open_sessions,
    open_agents,
    open_ensembles,
    open_tasks,
    open_runs,
    open_canopy,
};
/* clang-format on */

engine *engine_open(const char *home, const control_config *config, oa_str serve_flags, oa_error *error)
{
    oa_arena arena = {0};
    engine *self = OA_NEW(&arena, engine);
    *self =
        (engine){.arena = arena, .config = config, .serve_flags = serve_flags, .home = home, .sandbox = sandbox_new()};
    self->kernels = registry_new();
    self->served = OA_NEW(&self->arena, served);
    self->clock = OA_NEW(&self->arena, wall_clock);
    clock_init(self->clock);
    self->started_at = clock_now(self->clock);

    for (size_t i = 0; i < OA_COUNT(opening_steps); i++) {
        if (!opening_steps[i](self, error)) {
            error->violations = (oa_violation_list){0}; /* they lie in the arena */
            engine_close(self);
            return NULL;
        }
    }
    return self;
}

void engine_begin(engine *self)
{
    git_sweeper_begin(self->git_sweeper);
    runs_begin(self->runs);
    recorder_begin(self->recorder);
    watcher_begin(self->watcher);
    semantic_begin(self->semantic);
}

void engine_interrupt(engine *self)
{
    runs_interrupt(self->runs); /* first, so that a run knows why its waits end */
    toolbox_interrupt(self->toolbox);
    pending_interrupt(self->pending);
    archive_interrupt(self->archive);
}

void engine_close(engine *self)
{
    if (!self)
        return;
    canopy_close(self->canopy);
    runs_close(self->runs);
    tasks_close(self->tasks);
    ensembles_close(self->ensembles);
    agents_close(self->agents);
    sessions_close(self->sessions);
    recorder_close(self->recorder);
    turn_log_close(self->turn_log);
    semantic_close(self->semantic);
    model_close(self->embedder);
    lab_close(self->lab);
    model_close(self->model);
    registry_free(self->kernels);
    toolbox_close(self->toolbox);
    mcp_close(self->mcp);
    pending_close(self->pending);
    workspace_close(self->workspace);
    git_sweeper_close(self->git_sweeper);
    observe_close(self->observe);
    watcher_close(self->watcher);
    archive_close(self->archive);
    journal_close(self->journal);
    sandbox_free(self->sandbox);

    oa_arena arena = self->arena;
    oa_arena_free(&arena);
}
