/* conifer serve: runs the Host until a signal asks it to stop. */
#include "engine/base/home.h"
#include "engine/base/log.h"
#include "engine/config/address.h"
#include "engine/config/config.h"
#include "engine/model/model.h"
#include "handlers/listeners.h"
#include "tools/conifer/serve_flags.h"
#include "tools/conifer/stop_signals.h"
#include "tools/conifer/verbs.h"

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define TRIM_SECONDS 2

/* Each of glibc's arenas would otherwise keep the most that its threads ever held at once. */
static void wait_for_stop(const sigset_t *signals)
{
    int number;
    while ((number = sigtimedwait(signals, NULL, &(struct timespec){.tv_sec = TRIM_SECONDS})) < 0)
        malloc_trim(0);
    log_info("stopping on SIG%s", sigabbrev_np(number));
}

static void greet(cli *cli, const engine *engine, const control_address *address)
{
    const control_serve_settings *serve = engine->config->serve;
    const char *model = model_is_configured(engine->model) ? model_id(engine->model, cli->arena).ptr
                                                           : "none; tasks need --model or --upstream";
    cli_print("Conifer is listening on %s%s\n"
              "  control  %s\n"
              "  model    %s\n"
              "  root     %s\n"
              "  token    %s\n",
              address->url.ptr, serve->bind == CONTROL_SERVE_SETTINGS_BIND_LAN ? ", and to the LAN" : "",
              address->control_url.ptr,
              serve->upstream.ptr && !serve->upstream_model.ptr ? "the upstream's first" : model, engine->root,
              serve->auth_token.ptr ? "required" : "none, so any program on this machine may call");
}

static bool announce(cli *cli, const listeners *listeners)
{
    control_address address = {
        .pid = getpid(),
        .port = listeners->ports[LISTENER_MAIN],
        .control_port = listeners->ports[LISTENER_CONTROL],
        .url = listeners_url(listeners, LISTENER_MAIN, cli->arena),
        .control_url = listeners_url(listeners, LISTENER_CONTROL, cli->arena),
    };
    /* First, so that whoever reads the greeting can use the other verbs at once. */
    const engine *host = listeners->engine;
    if (!address_publish(host->home, &address, host->config->serve->auth_token, cli->arena, &cli->error))
        return false;
    if (cli->json)
        cli_print_json(cli, &control_address_descriptor, &address);
    else
        greet(cli, host, &address);
    return true;
}

static bool run_host(cli *cli, const char *home, const control_config *config, oa_str flags)
{
    sigset_t stop_signals = stop_signals_block();
    engine *engine = engine_open(home, config, flags, &cli->error);
    if (!engine)
        return false;

    if (config->serve->enable_all.value)
        log_warning("--enable-all is on: any caller can run any stored workflow by name");
    listeners listeners = {0};
    bool started = listeners_start(&listeners, engine, &cli->error);
    if (started)
        engine_begin(engine);
    started = started && announce(cli, &listeners);
    if (started)
        wait_for_stop(&stop_signals);
    address_withdraw(home, cli->arena);
    engine_interrupt(engine);
    listeners_stop(&listeners);
    engine_close(engine);
    return started;
}

static bool claim_home(cli *cli, const char *home, int *lock)
{
    control_address other;
    oa_error ignored;
    if (home_lock(home, lock, &cli->error)) {
        address_withdraw(home, cli->arena); /* a crash leaves it behind */
        return true;
    }
    if (!address_find(home, cli->arena, &other, &ignored))
        return false;
    return oa_fail(&cli->error, OA_ERROR_CONFLICT,
                   "a Host (pid %d, %s) is already running in %s; stop it, or set another CONIFER_HOME", (int)other.pid,
                   other.url.ptr, home);
}

static int serve(cli *cli)
{
    control_serve_settings flags = {0};
    if (!serve_flags_parse(cli, &flags))
        return cli->status;

    control_config config;
    int lock;
    const char *home = home_open(cli->arena, &cli->error);
    if (!home || !config_load(home, &flags, cli->arena, &config, &cli->error) ||
        !listeners_check(config.serve, &cli->error) || !claim_home(cli, home, &lock))
        return cli_report(cli);

    unsetenv(CONFIG_TOKEN_VARIABLE); /* or the programs that the Host starts would inherit it */
    bool served = run_host(cli, home, &config, serve_flags_spell(&flags, cli->arena));
    close(lock);
    return served ? CLI_OK : cli_report(cli);
}

const cli_verb serve_verb = {
    .name = "serve",
    .summary = "Run the Host",
    .details = "Each flag is also a key under [serve] in $CONIFER_HOME/config.toml, with _ for -. A flag wins.",
    .run = serve,
};
