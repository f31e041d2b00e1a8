/* conifer sessions: the feed, and one session's receipt. */
#include "engine/base/timestamp.h"
#include "host_client.h"
#include "tools/conifer/display.h"
#include "tools/conifer/remote.h"
#include "tools/conifer/verbs.h"

#define DEFAULT_ROWS 20
#define NAME_LIMIT 60

static oa_str state_of(const host_session *session, oa_arena *arena)
{
    oa_str state = host_session_state_name(session->state);
    oa_str why = session->stale.value ? OA_STR("stale") : host_session_waiting_on_name(session->waiting_on);
    return why.ptr ? oa_str_format(arena, "%.*s (%s)", OA_STR_ARG(state), why.ptr) : state;
}

static oa_str tokens_of(const host_session *session, oa_arena *arena)
{
    const host_session_tokens_claimed *claimed = session->tokens_claimed;
    if (session->tokens)
        return oa_str_format(arena, "%lld+%lld", (long long)session->tokens->prompt,
                             (long long)session->tokens->completion);
    if (claimed)
        return oa_str_format(arena, "%lld+%lld claimed", (long long)claimed->prompt.value,
                             (long long)claimed->completion.value);
    return (oa_str){0};
}

static void add_session(display_table *table, const host_session *session)
{
    oa_arena *arena = table->arena;
    oa_str started = session->started_ts.set ? display_time(session->started_ts.value, arena) : (oa_str){0};
    oa_str took = session->ms.set ? duration_format(session->ms.value, arena) : (oa_str){0};
    display_row(table, session->id, host_session_kind_name(session->kind), state_of(session, arena), started, took,
                tokens_of(session, arena), display_gist(session->name, NAME_LIMIT, arena));
}

static int print_feed(cli *cli, const oa_client *client, bool all)
{
    host_list_sessions_result result;
    if (!host_client_list_sessions(client, NULL, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (remote_echo(cli, &result.http))
        return CLI_OK;
    display_table table = {.arena = cli->arena};
    display_row(&table, OA_STR("ID"), OA_STR("KIND"), OA_STR("STATE"), OA_STR("STARTED"), OA_STR("TOOK"),
                OA_STR("TOKENS"), OA_STR("NAME"));
    size_t ended = 0;
    for (size_t i = 0; i < result.ok->sessions.count; i++) {
        const host_session *session = &result.ok->sessions.items[i];
        if (!session->ended_ts.set || ++ended <= DEFAULT_ROWS || all)
            add_session(&table, session);
    }
    display_print_table(&table, "There are no sessions.");
    if (ended > DEFAULT_ROWS && !all)
        cli_note("--all shows %zu more.\n", ended - DEFAULT_ROWS);
    return CLI_OK;
}

static void print_fact(const char *name, oa_str value)
{
    if (value.ptr)
        display_line(stdout, DISPLAY_PLAIN, "%-18s %.*s", name, OA_STR_ARG(value));
}

static void print_count(const char *name, oa_opt_int count)
{
    if (count.set)
        display_line(stdout, DISPLAY_PLAIN, "%-18s %lld", name, (long long)count.value);
}

static void print_facts(const host_work_receipt *receipt, oa_arena *arena)
{
    print_fact("session", receipt->session_id);
    print_fact("kind", host_work_receipt_kind_name(receipt->kind));
    print_fact("name", receipt->name);
    print_fact("outcome", host_work_receipt_outcome_name(receipt->outcome));
    print_fact("reason", receipt->end_reason);
    print_fact("reported by", host_work_receipt_reporter_name(receipt->reporter));
    if (receipt->started_ts.set)
        print_fact("started", display_time(receipt->started_ts.value, arena));
    print_fact("ended", display_time(receipt->ended_ts, arena));
    if (receipt->route)
        print_fact("model", receipt->route->model);
    if (receipt->tokens) {
        print_count("prompt tokens", receipt->tokens->prompt);
        print_count("completion tokens", receipt->tokens->completion);
    }
    if (receipt->evidence) {
        print_count("changes approved", receipt->evidence->ops_approved);
        print_count("changes discarded", receipt->evidence->ops_discarded);
        print_fact("retry of", receipt->evidence->retried_from);
    }
}

static int print_receipt(cli *cli, const oa_client *client, oa_str id)
{
    host_get_work_receipt_result result;
    if (!host_client_get_work_receipt(client, &(host_get_work_receipt_args){.id = id}, cli->arena, &result,
                                      &cli->error))
        return cli_report(cli);
    if (!remote_echo(cli, &result.http))
        print_facts(result.ok, cli->arena);
    return CLI_OK;
}

static int sessions(cli *cli)
{
    oa_opt_bool all = {0};
    const cli_flag flags[] = {
        {.name = "all", .boolean = &all, .help = "All the history in the feed, not only the last 20"},
        {0},
    };
    oa_client client;
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    if (cli->operands.count > 0)
        return print_receipt(cli, &client, cli->operands.items[0]);
    return print_feed(cli, &client, all.value);
}

const cli_verb sessions_verb = {
    .name = "sessions",
    .operands = "[ID]",
    .summary = "List tasks, runs and external work, or print one's receipt",
    .run = sessions,
};
