/* conifer observe ask|query: rows as a table. */
#include "engine/observe/observe.h"
#include "host_client.h"
#include "oa/file.h"
#include "tools/conifer/display.h"
#include "tools/conifer/observe.h"
#include "tools/conifer/remote.h"

#include <ctype.h>
#include <unistd.h>

#define MAX_QUERY ((size_t)4 << 20)

static oa_str heading_of(oa_str column, oa_arena *arena)
{
    oa_buf heading = {.arena = arena};
    for (size_t i = 0; i < column.len; i++)
        oa_buf_putc(&heading, (char)toupper((unsigned char)column.ptr[i]));
    return oa_buf_str(&heading);
}

static oa_str cell_of(const oa_json *value, oa_arena *arena)
{
    if (oa_json_is(value, OA_JSON_STRING | OA_JSON_NULL))
        return oa_json_string(value);
    return oa_json_text(value, arena);
}

static void print_rows(cli *cli, const host_observe_envelope *envelope)
{
    observe_meta_details details = observe_details_of(envelope, cli->arena);
    oa_str_list columns = details.columns;
    oa_json_array rows = oa_json_items(envelope->data);
    display_table table = {.arena = cli->arena};
    for (size_t line = 0; line <= rows.count; line++) {
        oa_str *cells = OA_NEW_ARRAY(cli->arena, oa_str, columns.count);
        for (size_t i = 0; i < columns.count; i++)
            cells[i] = line == 0 ? heading_of(columns.items[i], cli->arena)
                                 : cell_of(oa_json_find(&rows.items[line - 1], columns.items[i]), cli->arena);
        display_add_row(&table, cells, columns.count);
    }
    display_print_table(&table, "No rows match.");
    if (envelope->meta.truncated.value)
        display_line(stderr, DISPLAY_YELLOW, "There are more rows than these %zu: raise the limit.", rows.count);
    for (size_t i = 0; i < details.warnings.count; i++)
        display_line(stderr, DISPLAY_YELLOW, "Note: %s", details.warnings.items[i].ptr);
}

/* `answer` is NULL after a failure, whose envelope says more than the client's error does. */
static int finish(cli *cli, const oa_http_reply *reply, const host_observe_envelope *answer)
{
    if (answer) {
        if (!remote_echo(cli, reply))
            print_rows(cli, answer);
        return CLI_OK;
    }
    host_observe_envelope refusal;
    oa_error other_shape;
    if (reply->body.len > 0 && host_observe_envelope_decode(reply->body, cli->arena, &refusal, &other_shape) &&
        refusal.error)
        oa_error_set(&cli->error, cli->error.kind, "%s", observe_explain(refusal.error, cli->arena).ptr);
    return cli_report(cli);
}

static cli_flag surface_flag(oa_str *name)
{
    return (cli_flag){.name = "surface", .value = "NAME", .text = name, .help = "The surface to ask (default: git)"};
}

/* Every value is text but a limit, since a repository or a person may have a number for a name. */
static oa_json parameter_value(oa_str key, oa_str text)
{
    int64_t number;
    if (oa_str_is(key, "limit") && oa_str_to_int(text, &number))
        return (oa_json){.kind = OA_JSON_INTEGER, .integer = number};
    return (oa_json){.kind = OA_JSON_STRING, .string = text};
}

static int read_parameters(cli *cli, oa_json *params)
{
    oa_json_member *members = OA_NEW_ARRAY(cli->arena, oa_json_member, cli->operands.count);
    *params = (oa_json){.kind = OA_JSON_OBJECT, .object.members = members};
    for (size_t i = 1; i < cli->operands.count; i++) {
        oa_str value = cli->operands.items[i], key = {0};
        oa_str_split(&value, '=', &key);
        if (!value.ptr || key.len == 0)
            return cli_misuse(cli, "a parameter is written KEY=VALUE, not `%s`", cli->operands.items[i].ptr);
        if (oa_json_find(params, key))
            return cli_misuse(cli, "the parameter %.*s is given twice", OA_STR_ARG(key));
        members[params->object.count++] = (oa_json_member){key, parameter_value(key, value)};
    }
    return CLI_OK;
}

static int ask(cli *cli)
{
    oa_json params;
    host_observe_question_args args = {.body.params = &params};
    const cli_flag flags[] = {surface_flag(&args.body.surface), {0}};
    oa_client client;
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    if (read_parameters(cli, &params) != CLI_OK)
        return CLI_MISUSED;
    args.name = cli->operands.items[0];
    host_observe_question_result result = {0};
    bool answered = host_client_observe_question(&client, &args, cli->arena, &result, &cli->error);
    return finish(cli, &result.http, answered ? result.ok : NULL);
}

static const oa_json *read_query(cli *cli)
{
    oa_str text = cli->operands.items[0];
    if (oa_str_is(text, "-") &&
        !oa_file_read_fd(STDIN_FILENO, "standard input", MAX_QUERY, cli->arena, &text, &cli->error))
        return NULL;
    const oa_json *query = oa_json_parse(text, cli->arena, &cli->error);
    if (!query)
        oa_error_add_context(&cli->error, "the query is not JSON");
    return query;
}

static int query(cli *cli)
{
    host_observe_query_args args = {0};
    const cli_flag flags[] = {surface_flag(&args.body.surface), {0}};
    oa_client client;
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    args.body.query = read_query(cli);
    if (!args.body.query)
        return cli_report(cli);
    host_observe_query_result result = {0};
    bool answered = host_client_observe_query(&client, &args, cli->arena, &result, &cli->error);
    return finish(cli, &result.http, answered ? result.ok : NULL);
}

const cli_verb observe_ask_verb = {
    .name = "ask",
    .operands = "QUESTION [KEY=VALUE...]",
    .summary = "Ask a verified question",
    .details = "The questions are team_activity, whats_merged_since (needs since=7d) and contributor_summary\n"
               "(needs identity=NAME). Each takes since, until, repo and limit.",
    .run = ask,
};

const cli_verb observe_query_verb = {
    .name = "query",
    .operands = "JSON",
    .summary = "Run a typed query; - reads it from standard input",
    .details = "For example: {\"measures\": [\"commits\"], \"dimensions\": [\"path\"], \"limit\": 10}",
    .run = query,
};
