/* conifer proxy: runs the metering proxy until a signal asks it to stop, or it has been idle for long enough. */
#include "tools/conifer/proxy.h"

#include "engine/base/home.h"
#include "engine/base/keychain.h"
#include "engine/config/config.h"
#include "handlers/proxy/listener.h"
#include "tools/conifer/stop_signals.h"
#include "tools/conifer/terms.h"
#include "tools/conifer/verbs.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define MAX_SETTING 1000000

typedef struct plan {
    proxy_options options;
    int port;
    oa_opt_int idle_secs;
    int ready; /* of a detached proxy: the pipe on which its starter waits; else -1 */
} plan;

/* The starter returns once the proxy has said that it listens, or has failed. The proxy returns -1. */
static int detach(cli *cli, plan *self)
{
    int ends[2];
    pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0) {
        oa_error_set_errno(&cli->error, "cannot detach");
        return cli_report(cli);
    }
    close(ends[pid == 0 ? 0 : 1]);
    if (pid == 0) {
        setsid();
        self->ready = ends[1];
        return -1;
    }
    char byte;
    return read(ends[0], &byte, 1) == 1 ? CLI_OK : CLI_FAILED;
}

static bool leave_starter(cli *cli, const plan *self)
{
    const char *path = oa_str_format(cli->arena, "%s/proxy.log", self->options.home).ptr;
    int log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (log < 0 || !freopen("/dev/null", "r", stdin) || chdir("/") != 0)
        return oa_fail_errno(&cli->error, "cannot log to %s", path);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    close(log);
    return write(self->ready, "", 1) == 1 || oa_fail_errno(&cli->error, "the starter has gone");
}

static bool announce(cli *cli, const plan *self, const proxy_listener *listener)
{
    proxy_address address = proxy_listener_address(listener, cli->arena);
    if (!proxy_address_publish(self->options.home, &address, cli->arena, &cli->error))
        return false;
    if (cli->json)
        cli_print_json(cli, &proxy_address_descriptor, &address);
    else
        cli_print("The proxy is listening on %s\n", address.url.ptr);
    return self->ready < 0 || leave_starter(cli, self);
}

static void tend_until_stop(const plan *self, proxy_listener *listener, const sigset_t *stop_signals)
{
    while (sigtimedwait(stop_signals, NULL, &(struct timespec){.tv_sec = 1}) < 0) {
        if (proxy_tend(listener->proxy))
            listener->wanted_at = clock_steady();
        if (self->idle_secs.set && clock_steady() - listener->wanted_at >= self->idle_secs.value * MS_PER_SECOND)
            return;
    }
}

static bool run_proxy(cli *cli, const plan *self)
{
    const char *home = self->options.home;
    sigset_t stop_signals = stop_signals_block();
    proxy_listener listener = {0};
    if (!keychain_ensure(home, CONFIG_OPERATOR_KEY, cli->arena, &listener.operator_credential, NULL, &cli->error))
        return false;
    listener.proxy = proxy_open(&self->options, &cli->error);
    bool started =
        listener.proxy && proxy_listener_start(&listener, self->port, &cli->error) && announce(cli, self, &listener);
    if (started)
        tend_until_stop(self, &listener, &stop_signals);
    proxy_address_withdraw(home, cli->arena);
    oa_server_stop(listener.server);
    proxy_close(listener.proxy);
    return started;
}

static int claim_and_run(cli *cli, const plan *self)
{
    int lock;
    if (!home_claim(self->options.home, PROXY_LOCK_FILE, &lock, &cli->error)) {
        if (cli->error.kind == OA_ERROR_CONFLICT)
            oa_error_set(&cli->error, OA_ERROR_CONFLICT,
                         "a proxy is already running in %s; proxy.json there has its pid", self->options.home);
        return cli_report(cli);
    }
    proxy_address_withdraw(self->options.home, cli->arena); /* a crash leaves it behind */
    bool ran = run_proxy(cli, self);
    close(lock);
    return ran ? CLI_OK : cli_report(cli);
}

static int start(cli *cli)
{
    plan self = {.ready = -1};
    oa_opt_int port = {0}, queue = {.value = PROXY_DEFAULT_QUEUE_TURNS}, hold_secs = {.value = PROXY_DEFAULT_HOLD_SECS};
    oa_opt_bool detaches = {0};
    const cli_flag flags[] = {
        PROXY_PORT_FLAG(&port),
        {.name = "detach", .boolean = &detaches, .help = "Go on in the background, and log to proxy.log in the home"},
        {.name = "idle-secs", .value = "N", .integer = &self.idle_secs, .help = "Stop after this long without a token"},
        {.name = "queue-turns", .value = "N", .integer = &queue, .help = "Let this many turns wait for racks (256)"},
        {.name = "hold-secs", .value = "N", .integer = &hold_secs, .help = "Keep a turn this long for the Host (60)"},
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    for (const cli_flag *flag = flags; flag->name; flag++)
        if (flag->integer && (flag->integer->value < 0 || flag->integer->value > MAX_SETTING))
            return cli_misuse(cli, "--%s must be from 0 to %d", flag->name,
                              flag->integer == &port ? UINT16_MAX : MAX_SETTING);
    self.options = (proxy_options){
        .home = home_open(cli->arena, &cli->error), .queue_turns = queue.value, .hold_secs = hold_secs.value};
    if (!self.options.home || !terms_read_port(cli, port, &self.port))
        return cli_report(cli);
    int status = detaches.value ? detach(cli, &self) : -1;
    return status >= 0 ? status : claim_and_run(cli, &self);
}

static const cli_verb start_verb = {.name = "start", .summary = "Run the proxy; this is the default", .run = start};

const cli_verb proxy_verb = {
    .name = "proxy",
    .summary = "Run the proxy that meters, bounds and records agents' model calls",
    .verbs = (const cli_verb *const[]){&start_verb, &proxy_mint_verb, &proxy_tokens_verb, &proxy_revoke_verb, NULL},
    .run = start,
};
