/* conifer record: runs a command whose model calls go through the proxy, as an external session. */
#include "engine/base/clock.h"
#include "engine/base/process.h"
#include "engine/canopy/harness/harness.h"
#include "engine/proxy/credential.h"
#include "host_client.h"
#include "tools/conifer/display.h"
#include "tools/conifer/remote.h"
#include "tools/conifer/stop_signals.h"
#include "tools/conifer/terms.h"
#include "tools/conifer/verbs.h"

#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

#define REPORT_PATIENCE_MS (5 * MS_PER_SECOND)
#define MAX_NAME 200
#define CANNOT_RUN 127

typedef struct recording {
    cli *cli;
    oa_str program; /* without its folder */
    proxy_link link;
    proxy_minted_token token;
    host_register_session_reply session;
} recording;

/* Each time anew, since the Host may have restarted on another port. */
static bool reach_host(const recording *self, oa_arena *arena, oa_client *client, oa_error *error)
{
    cli borrowed = {.arena = arena};
    if (!remote_connect(&borrowed, client)) {
        *error = borrowed.error;
        return false;
    }
    client->timeout_ms = REPORT_PATIENCE_MS;
    oa_http_header_add(arena, &client->headers, "Content-Type", OA_STR("application/json"));
    oa_http_header_add(arena, &client->headers, "x-conifer-client", OA_STR("conifer record"));
    if (self->session.secret.ptr)
        oa_http_header_add(arena, &client->headers, "x-conifer-session-secret", self->session.secret);
    return true;
}

static bool open_session(recording *self, oa_str name)
{
    cli *cli = self->cli;
    oa_client client;
    host_register_session_result result;
    const host_register_session_args args = {
        .body = {.name = name,
                 .harness = self->program,
                 .cwd = oa_cstr(getcwd(oa_arena_alloc(cli->arena, PATH_MAX), PATH_MAX))}};
    if (!reach_host(self, cli->arena, &client, &cli->error) ||
        !host_client_register_session(&client, &args, cli->arena, &result, &cli->error))
        return false;
    self->session = *result.created;
    return true;
}

/* One that fails is made up for by the next. */
static void send_heartbeat(const recording *self)
{
    oa_arena arena = {0};
    oa_error error;
    oa_client client;
    proxy_get_token_result spent;
    host_heartbeat_session_result result;
    host_heartbeat_session_body_tokens tokens = {0};
    host_heartbeat_session_body report = {.status = HOST_HEARTBEAT_SESSION_BODY_STATUS_RUNNING};
    if (proxy_client_get_token(&self->link.client, &(proxy_get_token_args){.id = self->token.id}, &arena, &spent,
                               &error)) {
        tokens.prompt = oa_some_int(spent.ok->usage.input_tokens);
        tokens.completion = oa_some_int(spent.ok->usage.output_tokens);
        report.tokens = &tokens;
    }
    if (reach_host(self, &arena, &client, &error))
        host_client_heartbeat_session(&client, &(host_heartbeat_session_args){.id = self->session.id, .body = &report},
                                      &arena, &result, &error);
    oa_arena_free(&arena);
}

static void end_session(const recording *self, process_exit exit, oa_str summary)
{
    oa_error error;
    oa_client client;
    host_end_session_result result;
    const host_end_session_args args = {
        .id = self->session.id,
        .body = {.outcome = exit.status == 0                                  ? HOST_END_SESSION_BODY_OUTCOME_COMPLETED
                            : exit.signal == SIGINT || exit.signal == SIGTERM ? HOST_END_SESSION_BODY_OUTCOME_CANCELLED
                                                                              : HOST_END_SESSION_BODY_OUTCOME_FAILED,
                 .exit_code = oa_some_int(exit.status),
                 .summary = summary},
    };
    if (!reach_host(self, self->cli->arena, &client, &error) ||
        !host_client_end_session(&client, &args, self->cli->arena, &result, &error))
        cli_note("conifer record: %s has no receipt: %s\n", self->session.id.ptr, error.message);
}

/* The real key leaves the environment, and the variables that the SDKs read lead to the proxy. */
static void point_environment_at_proxy(const recording *self, const proxy_terms *terms)
{
    if (credential_in_environment(terms->credential).ptr)
        unsetenv(terms->credential.ptr + strlen("env:"));
    setenv("OPENAI_BASE_URL", oa_str_format(self->cli->arena, "%s/v1", self->token.url.ptr).ptr, true);
    setenv("OPENAI_API_KEY", self->token.token.ptr, true);
    setenv("ANTHROPIC_BASE_URL", self->token.url.ptr, true);
    setenv("ANTHROPIC_AUTH_TOKEN", self->token.token.ptr, true);
    unsetenv("ANTHROPIC_API_KEY");
}

static const char *const *command_words(const recording *self, const proxy_terms *terms)
{
    cli *cli = self->cli;
    word_list argv = {.arena = cli->arena};
    words_add(&argv, cli->operands.items[0].ptr);
    if (oa_str_is(self->program, codex_harness.program))
        codex_point_at_proxy(&argv, self->token.url, terms->budget_nanousd.set);
    for (size_t i = 1; i < cli->operands.count; i++)
        words_add(&argv, cli->operands.items[i].ptr);
    return words_finish(&argv);
}

/* What the terminal sends has reached the command already, since it is in our process group. */
static void forward_signal(int signals, process *child)
{
    struct signalfd_siginfo received;
    if (read(signals, &received, sizeof received) == sizeof received && received.ssi_code != SI_KERNEL)
        process_signal(child, (int)received.ssi_signo);
}

static bool run_command(const recording *self, const proxy_terms *terms, process_exit *exit)
{
    sigset_t stop_signals = stop_signals_block();
    const process_streams streams = {
        .in = PROCESS_INHERIT, .out = PROCESS_INHERIT, .err = PROCESS_INHERIT, .terminal = true};
    point_environment_at_proxy(self, terms);
    process *child = process_start(&(process_command){.argv = command_words(self, terms)}, streams, &self->cli->error);
    if (!child)
        return false;
    struct pollfd watched[] = {{.fd = child->ended, .events = POLLIN},
                               {.fd = signalfd(-1, &stop_signals, SFD_CLOEXEC), .events = POLLIN}};
    while (!watched[0].revents) {
        if (poll(watched, OA_COUNT(watched), (int)(self->session.heartbeat_secs * MS_PER_SECOND)) == 0)
            send_heartbeat(self);
        if (watched[1].revents)
            forward_signal(watched[1].fd, child);
    }
    close(watched[1].fd);
    *exit = process_stop(child, 0);
    return true;
}

/* Ends the token, says what it spent, and returns that for the receipt. */
static oa_str settle(const recording *self)
{
    cli *cli = self->cli;
    oa_error error;
    proxy_revoke_token_result result;
    if (!proxy_client_revoke_token(&self->link.client, &(proxy_revoke_token_args){.id = self->token.id}, cli->arena,
                                   &result, &error)) {
        cli_note("conifer record: what %s spent is unknown: %s\n", self->token.id.ptr, error.message);
        return (oa_str){0};
    }
    const proxy_account *account = result.ok;
    oa_str spend = terms_describe_spend(account->turns, account->usage.input_tokens, account->usage.output_tokens,
                                        account->spent_nanousd, cli->arena);
    if (account->exhausted)
        spend = oa_str_format(cli->arena, "%s; its %s ran out", spend.ptr, proxy_limit_name(account->exhausted).ptr);
    if (cli->json)
        cli_note("%s\n", proxy_account_encode(account, cli->arena).ptr);
    else
        display_line(stderr, DISPLAY_DIM, "session %s: %s", self->session.id.ptr, spend.ptr);
    return spend;
}

static int record_session(recording *self, proxy_terms *terms)
{
    cli *cli = self->cli;
    process_exit exit = {.status = CLI_FAILED};
    terms->session_key = self->session.id;
    terms->holder_pid = oa_some_int(getpid());
    if (!proxy_link_mint(&self->link, terms, cli->arena, &self->token, &cli->error)) {
        end_session(self, exit, oa_cstr(cli->error.message));
        return cli_report(cli);
    }
    if (!run_command(self, terms, &exit)) {
        cli_report(cli);
        exit.status = CANNOT_RUN;
    }
    oa_str summary = settle(self);
    send_heartbeat(self);
    end_session(self, exit, summary);
    return exit.status;
}

static int record(cli *cli)
{
    terms_flags given = {0};
    oa_opt_int port = {0};
    const cli_flag flags[] = {
        UPSTREAM_FLAGS(&given),
        LIMIT_FLAGS(&given),
        {.name = "name", .value = "TEXT", .text = &given.terms.label, .help = "The session's name (the program's)"},
        PROXY_PORT_FLAG(&port),
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    recording self = {.cli = cli, .program = oa_utf8_truncate(oa_cstr(basename(cli->operands.items[0].ptr)), MAX_NAME)};
    if (!given.terms.label.ptr)
        given.terms.label = self.program;
    oa_client host;
    if (!terms_read(cli, &given) || !remote_connect(cli, &host) || !terms_ensure_proxy(cli, port, &self.link) ||
        !open_session(&self, given.terms.label))
        return cli_report(cli);
    return record_session(&self, &given.terms);
}

const cli_verb record_verb = {
    .name = "record",
    .operands = "COMMAND...",
    .summary = "Run an agent with its model calls metered and recorded",
    .details = "Put -- before the command. It runs on your terminal, outside the sandbox, and its exit status is this\n"
               "verb's. A proxy is started if none is running.",
    .run = record,
};
