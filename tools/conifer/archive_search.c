#include "engine/archive/find/find.h"
#include "engine/base/home.h"
#include "engine/base/timestamp.h"
#include "search_client.h"
#include "tools/conifer/archive.h"
#include "tools/conifer/display.h"
#include "tools/conifer/remote.h"

#include <ctype.h>
#include <inttypes.h>

#define USUAL_HITS 20
#define TITLE_BYTES 70
#define DAY_BYTES 10

typedef search_search_sessions_args search_args;
typedef search_search_sessions_reply search_reply;

/* Only a Host has a model to embed the query with. */
static bool ask_host(cli *cli, const search_args *args, search_reply *reply)
{
    oa_client client;
    search_search_sessions_result result;
    if (!remote_connect(cli, &client) ||
        !search_client_search_sessions(&client, args, cli->arena, &result, &cli->error))
        return false;
    *reply = *result.ok;
    return true;
}

static bool ask_files(cli *cli, const search_args *args, search_reply *reply)
{
    find_request request = {
        .archive = cli_open_archive(cli),
        .query = args->query,
        .lane = search_search_sessions_retrieval_lane_name(args->retrieval_lane),
        .limit = args->limit.value,
        .offset = args->offset.value,
        .cursor = args->cursor,
    };
    if (args->provider.ptr)
        OA_APPEND(cli->arena, &request, (find_filter){OA_STR("provider"), args->provider});
    if (args->since.ptr)
        OA_APPEND(cli->arena, &request, (find_filter){OA_STR("since"), args->since});
    query_error error;
    bool answered = request.archive && find_migrate(request.archive, &cli->error);
    if (answered && !find_sessions(&request, cli->arena, reply, &error))
        answered = oa_fail(&cli->error, error.cause.kind, "%s", error.cause.message);
    archive_close(request.archive);
    return answered;
}

/* The text has brackets of its own, as in argv[0]. What the index marked starts as a term does, accents aside. */
static bool is_match(oa_str inside, oa_str_list terms)
{
    for (size_t i = 0; i < terms.count; i++) {
        oa_str term = terms.items[i];
        size_t at = 0;
        while (term.len > 0 && (unsigned char)term.ptr[0] < 0x80 && !isalnum((unsigned char)term.ptr[0]))
            term = oa_str_slice(term, 1, term.len);
        while (at < term.len && at < inside.len &&
               tolower((unsigned char)term.ptr[at]) == tolower((unsigned char)inside.ptr[at]))
            at++;
        if (at == term.len || (unsigned char)term.ptr[at] >= 0x80 ||
            (at > 0 && !isalnum((unsigned char)term.ptr[at])) ||
            (at < inside.len && (unsigned char)inside.ptr[at] >= 0x80))
            return true;
    }
    return false;
}

static void print_snippet(const search_session_search_match_payload *match, oa_arena *arena)
{
    oa_str text = archive_one_line(match->snippet, SIZE_MAX, arena);
    size_t printed = 0;
    size_t opening = SIZE_MAX;
    fputs("  ", stdout);
    for (size_t i = 0; i < text.len; i++) {
        opening = text.ptr[i] == '[' ? i : opening;
        if (text.ptr[i] != ']' || opening == SIZE_MAX)
            continue;
        if (is_match(oa_str_slice(text, opening + 1, i), match->matched_terms)) {
            display_span(stdout, DISPLAY_PLAIN, oa_str_slice(text, printed, opening));
            display_span(stdout, DISPLAY_YELLOW, oa_str_slice(text, opening, i + 1));
            printed = i + 1;
        }
        opening = SIZE_MAX;
    }
    display_line(stdout, DISPLAY_PLAIN, "%.*s", OA_STR_ARG(oa_str_slice(text, printed, text.len)));
}

static void print_heading(oa_str id, oa_str title, oa_str time, oa_arena *arena)
{
    display_span(stdout, DISPLAY_BOLD, archive_gist(title, TITLE_BYTES, arena));
    display_line(stdout, DISPLAY_DIM, "  %.*s  %s", OA_STR_ARG(oa_str_slice(time, 0, DAY_BYTES)), id.ptr);
}

static int print_miss(const search_query_miss_diagnostics_payload *miss)
{
    for (size_t i = 0; i < miss->reasons.count; i++)
        display_line(stderr, DISPLAY_PLAIN, "Nothing found: %s; %s.", miss->reasons.items[i].summary.ptr,
                     miss->reasons.items[i].detail.ptr);
    return CLI_OK;
}

static void print_total(int64_t sessions, bool has_more, int64_t next_offset)
{
    cli_note("%" PRId64 " session%s.", sessions, sessions == 1 ? "" : "s");
    if (has_more)
        cli_note(" --offset %" PRId64 " shows more.", next_offset);
    cli_note("\n");
}

static int print_hits(cli *cli, const search_search_envelope *page)
{
    if (page->diagnostics)
        return print_miss(page->diagnostics);
    for (size_t i = 0; i < page->hits.count; i++) {
        const search_session_search_hit_payload *hit = &page->hits.items[i];
        if (i == 0 || !oa_str_equal(hit->session.id, hit[-1].session.id))
            print_heading(hit->session.id, hit->session.title, hit->session.updated_at, cli->arena);
        if (hit->match.snippet.ptr)
            print_snippet(&hit->match, cli->arena);
    }
    print_total(page->total.value, page->next_offset.set, page->next_offset.value);
    if (page->route_state && page->route_state->reason.ptr)
        cli_note("%s.\n", page->route_state->reason.ptr);
    return CLI_OK;
}

static int print_list(cli *cli, const search_session_list_response *page)
{
    if (page->diagnostics)
        return print_miss(page->diagnostics);
    for (size_t i = 0; i < page->items.count; i++) {
        const search_session_list_envelope *item = &page->items.items[i];
        print_heading(item->id, item->title, item->updated_at, cli->arena);
    }
    int64_t left = page->total - (int64_t)page->items.count;
    print_total(page->total, page->offset < left, page->offset < left ? page->offset + page->limit : 0);
    return CLI_OK;
}

static bool read_since(cli *cli, oa_str *since)
{
    wall_clock clock;
    int64_t time;
    clock_init(&clock);
    if (!since->ptr)
        return true;
    if (!query_parse_date(*since, clock_now(&clock), &time, &cli->error))
        return oa_fail_context(&cli->error, "--since");
    *since = timestamp_format(time, cli->arena);
    return true;
}

static int search(cli *cli)
{
    search_args args = {.limit = oa_some_int(USUAL_HITS)};
    oa_str lane = OA_STR("auto");
    const cli_flag flags[] = {
        {.name = "lane", .value = "LANE", .text = &lane, .help = "auto, dialogue, actions, hybrid or semantic"},
        {.name = "provider", .value = "NAME", .text = &args.provider, .help = "Only this one's sessions: codex"},
        {.name = "since", .value = "DATE", .text = &args.since, .help = "Only from then on: 2026-03-01, 7d, yesterday"},
        {.name = "limit", .value = "N", .integer = &args.limit, .help = "How many to show (default 20)"},
        {.name = "offset", .value = "N", .integer = &args.offset, .help = "How many to skip"},
        {.name = "cursor", .value = "TEXT", .text = &args.cursor, .help = "The last page's next_cursor, from --json"},
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    args.query = display_join(cli->operands, " ", cli->arena);
    args.retrieval_lane = search_search_sessions_retrieval_lane_named(lane);
    if (!args.retrieval_lane)
        return cli_misuse(cli, "--lane takes auto, dialogue, actions, hybrid or semantic");
    if (args.limit.value < 1 || args.offset.value < 0)
        return cli_misuse(cli, "--limit counts from 1, and --offset from 0");

    const char *home = home_find(cli->arena, &cli->error);
    search_reply reply;
    if (!home || !read_since(cli, &args.since) || !(home_is_locked(home) ? ask_host : ask_files)(cli, &args, &reply))
        return cli_report(cli);
    if (cli->json) {
        cli_print_json(cli, &search_search_sessions_reply_descriptor, &reply);
        return CLI_OK;
    }
    return reply.which == SEARCH_SEARCH_SESSIONS_REPLY_IS_SEARCH_ENVELOPE
               ? print_hits(cli, &reply.search_envelope)
               : print_list(cli, &reply.session_list_response);
}

const cli_verb archive_search_verb = {
    .name = "search",
    .operands = "[QUERY...]",
    .summary = "Find words in past conversations, or list the newest",
    .details = "A query has words, \"phrases\", prefix*, -excluded words and fields such as repo:app.\n"
               "Quote it whole, or put -- before it, if a word starts with a dash.",
    .run = search,
};
