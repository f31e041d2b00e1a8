/* conifer archive query, and explain. */
#include "engine/archive/query/units.h"
#include "search_client.h"
#include "tools/conifer/archive.h"
#include "tools/conifer/archive_rows.h"
#include "tools/conifer/display.h"
#include "tools/conifer/remote.h"

#define DEFAULT_LIMIT 50

typedef struct listing {
    cli *cli;
    bool wants_all;
} listing;

/* Under the sentence goes the expression, with a caret at the fault. */
static int report(cli *cli, oa_str expression, const query_error *error)
{
    cli->error = error->cause;
    int status = cli_report(cli);
    if (error->column > 0 && !cli->json && !memchr(expression.ptr, '\n', expression.len))
        cli_note("  %s\n  %*s\n", expression.ptr, (int)error->column, "^");
    return status;
}

static oa_str continuation_of(const search_query_units_reply *page)
{
    return page->which == SEARCH_QUERY_UNITS_REPLY_IS_QUERY_UNIT ? page->query_unit.continuation
                                                                 : page->query_unit_aggregate.continuation;
}

static bool print_page(void *context, const search_query_units_reply *page, oa_arena *arena)
{
    const listing *self = context;
    if (self->cli->json) {
        cli_print("%s\n", search_query_units_reply_encode(page, arena).ptr);
        return self->wants_all;
    }
    archive_print_page(page, arena);
    if (!self->wants_all && continuation_of(page).ptr)
        cli_note("There are more: see them with --all, or with --offset.\n");
    return self->wants_all;
}

/* Only a Host has the model that embeds a text. */
static int ask_host(listing *self, const oa_client *client, const units_request *request)
{
    cli *cli = self->cli;
    search_query_units_args args = {.expression = request->expression,
                                    .limit = oa_some_int(request->limit),
                                    .offset = oa_some_int(request->offset)};
    do {
        search_query_units_result result;
        if (!search_client_query_units(client, &args, cli->arena, &result, &cli->error))
            return cli_report(cli);
        bool goes_on = print_page(self, result.ok, cli->arena);
        args = (search_query_units_args){.continuation = goes_on ? continuation_of(result.ok) : (oa_str){0}};
    } while (args.continuation.ptr);
    return CLI_OK;
}

static int answer(listing *self, const units_request *request)
{
    cli *cli = self->cli;
    archive *store = cli_open_archive(cli);
    if (!store)
        return cli_report(cli);
    query_error error;
    search_query_units_reply page = {0};
    bool answered = self->wants_all ? units_walk(store, request, print_page, self, cli->arena, &error)
                                    : units_query(store, request, cli->arena, &page, &error);
    archive_close(store);
    if (answered && !self->wants_all)
        print_page(self, &page, cli->arena);
    if (answered)
        return CLI_OK;
    oa_client client;
    if (error.cause.kind == OA_ERROR_UNAVAILABLE && error.fault == QUERY_FAULT_VALUE && remote_connect(cli, &client))
        return ask_host(self, &client, request);
    return report(cli, request->expression, &error);
}

static int run_query(cli *cli)
{
    oa_opt_int limit = {0}, offset = {0};
    oa_opt_bool all = {0};
    const cli_flag flags[] = {
        {.name = "limit", .value = "N", .integer = &limit, .help = "Rows on a page, up to 1000 (default 50)"},
        {.name = "offset", .value = "N", .integer = &offset, .help = "Skip this many rows"},
        {.name = "all", .boolean = &all, .help = "Print every page; with --json, one to a line"},
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    if ((limit.set && (limit.value < 1 || limit.value > UNITS_MAX_LIMIT)) || offset.value < 0)
        return cli_misuse(cli, "--limit is from 1 to %d, and --offset from 0; --all prints every page",
                          UNITS_MAX_LIMIT);
    int64_t default_limit = all.value ? UNITS_MAX_LIMIT : DEFAULT_LIMIT;
    units_request request = {
        .expression = display_join(cli->operands, " ", cli->arena),
        .limit = limit.set ? limit.value : default_limit,
        .offset = offset.value,
    };
    return answer(&(listing){cli, all.value}, &request);
}

const cli_verb archive_query_verb = {
    .name = "query",
    .operands = "EXPRESSION...",
    .summary = "List or count messages, actions, files and the other parts of sessions",
    .details = "For example:\n"
               "  conifer archive query 'messages where role:user AND text:flaky AND time >= 30d'\n"
               "  conifer archive query 'actions where is_error:true | group by tool | count'\n"
               "  conifer archive query 'sessions where repo:app | files where action:file_edit'\n\n"
               "The sources are messages, blocks, actions, files, runs, delegations, assertions, observed-events and\n"
               "context-snapshots.",
    .run = run_query,
};

static int explain(cli *cli)
{
    if (!cli_parse(cli, NULL))
        return cli->status;
    oa_str expression = display_join(cli->operands, " ", cli->arena);
    search_query_expression_explanation_ast explanation;
    query_error error;
    if (!query_explain(expression, cli->arena, &explanation, &error))
        return report(cli, expression, &error);
    oa_buf text = {.arena = cli->arena};
    (cli->json ? oa_json_write : oa_json_write_indented)(
        &text, search_query_expression_explanation_ast_to_json(&explanation, cli->arena));
    cli_print("%.*s\n", OA_STR_ARG(oa_str_trim(oa_buf_str(&text))));
    return CLI_OK;
}

const cli_verb archive_explain_verb = {
    .name = "explain",
    .operands = "EXPRESSION...",
    .summary = "Show how a search or query is understood, as JSON, without running it",
    .run = explain,
};
