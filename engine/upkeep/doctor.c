#include "engine/upkeep/doctor.h"

#include "engine/agent/agents.h"
#include "engine/canopy/instances.h"
#include "engine/config/address.h"
#include "engine/config/config.h"
#include "engine/model/local/launch.h"
#include "engine/model/pull/library.h"
#include "engine/observe/git/roots.h"
#include "engine/upkeep/stores.h"
#include "engine/workflow/ensemble/store.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define LOW_DISK_MIB 512
#define PROGRAM_PATIENCE_MS 10000

typedef struct visit {
    const char *home;
    oa_arena *arena;
    oa_error error;
    upkeep_checkup checkup;
} visit;

OA_PRINTF(4, 5) static void note(visit *self, const char *subject, upkeep_verdict verdict, const char *format, ...)
{
    oa_buf message = {.arena = self->arena};
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&message, format, arguments);
    va_end(arguments);
    OA_APPEND(self->arena, &self->checkup.findings,
              (upkeep_finding){.subject = oa_cstr(subject), .verdict = verdict, .message = oa_buf_str(&message)});
    self->checkup.healthy &= verdict != UPKEEP_VERDICT_FAILURE;
}

/* Notes `self->error` unless the check passed, which it returns. */
static bool require(visit *self, const char *subject, upkeep_verdict otherwise, bool passed)
{
    if (!passed)
        note(self, subject, otherwise, "%s", self->error.message);
    return passed;
}

static void check_privacy(visit *self, const char *subject, const char *path, const char *mode)
{
    struct stat status;
    if (stat(path, &status) == 0 && (status.st_mode & 077))
        note(self, subject, UPKEEP_VERDICT_WARNING, "%s is open to other users: chmod it to %s", path, mode);
}

static void check_files(visit *self)
{
    oa_str_list files;
    if (!require(self, "home", UPKEEP_VERDICT_FAILURE,
                 stores_list_files(self->home, self->arena, &files, &self->error)))
        return;
    for (size_t i = 0; i < files.count; i++) {
        const char *name = files.items[i].ptr;
        const char *path = oa_str_format(self->arena, "%s/%s", self->home, name).ptr;
        if (oa_str_starts_with(files.items[i], "keys/"))
            check_privacy(self, "keys", path, "600");
        else if (stores_is_database(files.items[i]) &&
                 require(self, name, UPKEEP_VERDICT_FAILURE, stores_check(path, &self->error)))
            note(self, name, UPKEEP_VERDICT_OK, "whole");
    }
}

static void note_broken(visit *self, const char *subject, oa_json_map extra)
{
    for (size_t i = 0; i < extra.count; i++)
        if (oa_str_is(extra.items[i].key, "error"))
            note(self, subject, UPKEEP_VERDICT_WARNING, "%.*s", OA_STR_ARG(oa_json_string(extra.items[i].value)));
}

/* Opening either store would create its folder. */
static bool has_folder(const visit *self, const char *name)
{
    return access(oa_str_format(self->arena, "%s/%s", self->home, name).ptr, F_OK) == 0;
}

static void check_agents(visit *self)
{
    host_agent_spec_list specs = {0};
    agents *store = agents_open(self->home, &self->error);
    require(self, "agents", UPKEEP_VERDICT_FAILURE, store && agents_list(store, self->arena, &specs, &self->error));
    for (size_t i = 0; i < specs.count; i++)
        note_broken(self, "agents", specs.items[i].extra);
    agents_close(store);
}

static void check_ensembles(visit *self)
{
    host_ensemble_list all = {0};
    ensembles *store = ensembles_open(self->home, &self->error);
    require(self, "ensembles", UPKEEP_VERDICT_FAILURE, store && ensembles_list(store, self->arena, &all, &self->error));
    for (size_t i = 0; i < all.count; i++)
        note_broken(self, "ensembles", all.items[i].extra);
    ensembles_close(store);
}

static void check_lists(visit *self)
{
    canopy_registry instances;
    observe_root_list roots;
    require(self, "canopy", UPKEEP_VERDICT_FAILURE, instances_read(self->home, self->arena, &instances, &self->error));
    require(self, "observe", UPKEEP_VERDICT_FAILURE, roots_load(self->home, self->arena, &roots, &self->error));
}

static void check_home(visit *self)
{
    struct statvfs disk;
    if (access(self->home, F_OK) != 0) {
        note(self, "home", UPKEEP_VERDICT_OK, "%s is yet to be made", self->home);
        return;
    }
    bool is_usable = (access(self->home, R_OK | W_OK | X_OK) == 0 && statvfs(self->home, &disk) == 0) ||
                     oa_fail_errno(&self->error, "cannot use %s", self->home);
    if (!require(self, "home", UPKEEP_VERDICT_FAILURE, is_usable))
        return;
    uint64_t free_mib = (uint64_t)disk.f_bavail * disk.f_frsize >> 20;
    note(self, "home", free_mib < LOW_DISK_MIB ? UPKEEP_VERDICT_WARNING : UPKEEP_VERDICT_OK,
         "%s, with %" PRIu64 " MiB free", self->home, free_mib);
    check_privacy(self, "home", self->home, "700");
    check_files(self);
    check_lists(self);
    if (has_folder(self, "agents"))
        check_agents(self);
    if (has_folder(self, "ensembles"))
        check_ensembles(self);
}

static void check_model(visit *self, const control_serve_settings *serve)
{
    model_options options = {0};
    worker_launch launch = {0};
    if (serve->upstream.ptr) {
        note(self, "model", UPKEEP_VERDICT_OK, "an upstream server's, which was not called");
    } else if (!serve->model.ptr) {
        note(self, "model", UPKEEP_VERDICT_WARNING, "config.toml names none, so tasks need --model or --upstream");
    } else if (require(self, "model", UPKEEP_VERDICT_FAILURE,
                       model_library_resolve(self->home, serve->model.ptr, self->arena, &options.path, &self->error) &&
                           worker_launch_prepare(&launch, &options, self->arena, &self->error))) {
        note(self, "model", UPKEEP_VERDICT_OK, "%s", options.path);
        worker_launch_release(&launch);
    }
}

static void check_port(visit *self, const char *flag, int64_t port)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    require(self, "ports", UPKEEP_VERDICT_WARNING,
            bind(probe, (struct sockaddr *)&address, sizeof address) == 0 ||
                oa_fail_errno(&self->error, "the Host needs another %s than %d", flag, (int)port));
    close(probe);
}

static void check_settings(visit *self)
{
    control_config config;
    control_address address;
    if (!require(self, "config", UPKEEP_VERDICT_FAILURE,
                 config_load(self->home, NULL, self->arena, &config, &self->error)))
        return;
    note(self, "token", config.serve->auth_token.ptr ? UPKEEP_VERDICT_OK : UPKEEP_VERDICT_WARNING, "%s",
         config.serve->auth_token.ptr ? "set"
                                      : "none, so observe, canopy and the recorder are closed: run `conifer token`");
    check_model(self, config.serve);
    if (address_find(self->home, self->arena, &address, &self->error)) {
        note(self, "host", UPKEEP_VERDICT_OK, "running at %s, as pid %d", address.url.ptr, (int)address.pid);
        return;
    }
    note(self, "host", UPKEEP_VERDICT_OK, "not running");
    check_port(self, "--port", config.serve->port.value);
    check_port(self, "--control-port", config.serve->control_port.value);
}

static void check_program(visit *self, const char *name, const char *needed_by)
{
    process_job job = {.command.argv = PROCESS_ARGV(name, "--version"), .timeout_ms = PROGRAM_PATIENCE_MS};
    process_result result;
    oa_str first_line = {0};
    if (process_run(&job, self->arena, &result, &self->error) && result.exit.status == 0 &&
        oa_str_split(&result.out, '\n', &first_line))
        note(self, name, UPKEEP_VERDICT_OK, "%.*s", OA_STR_ARG(first_line));
    else
        note(self, name, UPKEEP_VERDICT_WARNING, "it does not run, and %s needs it: install it", needed_by);
}

upkeep_checkup doctor_examine(const char *home, oa_arena *arena)
{
    visit self = {.home = home, .arena = arena, .checkup.healthy = true};
    check_home(&self);
    check_settings(&self);
    sandbox *box = sandbox_new();
    if (require(&self, "sandbox", UPKEEP_VERDICT_WARNING, sandbox_works(box, &self.error)))
        note(&self, "sandbox", UPKEEP_VERDICT_OK, "bubblewrap works");
    sandbox_free(box);
    check_program(&self, "diff", "staging a change");
    check_program(&self, "git", "observe");
    check_program(&self, "cc", "the lab");
    return self.checkup;
}
