#include "tools/conifer/review.h"

#include "tools/conifer/remote.h"
#include "tools_types.h"

#include <termios.h>
#include <unistd.h>

typedef enum verdict {
    VERDICT_UNCLEAR,
    VERDICT_APPROVE,
    VERDICT_DISCARD,
    VERDICT_LATER,
    VERDICT_QUIT,
} verdict;

static tools_change_details details_of(const cli *cli, const host_pending_change *change)
{
    tools_change_details details;
    remote_read_extra(cli, change->extra, &tools_change_details_descriptor, &details);
    return details;
}

void review_show(cli *cli, FILE *stream, const host_pending_change *change)
{
    tools_change_details details = details_of(cli, change);
    display_line(stream, DISPLAY_YELLOW, "%s: %s", change->id.ptr, change->summary.ptr);
    display_diff(stream, change->diff);
    if (details.args)
        display_line(stream, DISPLAY_PLAIN, "%s %s", details.tool.ptr, oa_json_text(details.args, cli->arena).ptr);
    if (change->truncated.value)
        display_line(stream, DISPLAY_RED, "The diff is cut short. The whole change adds %lld lines and removes %lld.",
                     (long long)change->added_lines.value, (long long)change->removed_lines.value);
    if (details.in_doubt.value)
        display_line(stream, DISPLAY_RED, "The Host stopped while this ran, so it may already have had its effect.");
}

static bool tell_outcome(cli *cli, const oa_http_reply *reply, const char *verb, FILE *stream)
{
    tools_outcome outcome;
    if (!oa_client_decode(reply, &tools_outcome_descriptor, cli->arena, &outcome, &cli->error))
        return false;
    if (!cli->json) {
        display_line(stream, DISPLAY_PLAIN, "%s %s: %s", verb, outcome.id.ptr, outcome.summary.ptr);
        display_text(stream, outcome.output);
    } else if (stream == stdout) {
        remote_echo(cli, reply);
    }
    return !outcome.ok.set || outcome.ok.value ||
           oa_fail(&cli->error, OA_ERROR_UNAVAILABLE, "%s was approved, and ran, but failed", outcome.id.ptr);
}

bool review_approve(cli *cli, const oa_client *client, oa_str id, FILE *stream)
{
    host_approve_pending_args args = {.id = id};
    host_approve_pending_result result;
    return host_client_approve_pending(client, &args, cli->arena, &result, &cli->error) &&
           tell_outcome(cli, &result.http, "Approved", stream);
}

bool review_discard(cli *cli, const oa_client *client, oa_str id, oa_str note, FILE *stream)
{
    host_discard_pending_args args = {.id = id, .body = &(host_discard_pending_body){.note = note}};
    host_discard_pending_result result;
    return host_client_discard_pending(client, &args, cli->arena, &result, &cli->error) &&
           tell_outcome(cli, &result.http, "Discarded", stream);
}

review_mode review_mode_of(const cli *cli, oa_opt_bool yes, oa_opt_bool review)
{
    if (yes.value)
        return REVIEW_APPROVE;
    return cli->json || (review.set && !review.value) ? REVIEW_LEAVE : REVIEW_ASK;
}

static verdict read_verdict(void)
{
    static const struct {
        const char *words[4];
        verdict meaning;
    } answers[] = {
        {.words = {"a", "approve", "y", "yes"}, .meaning = VERDICT_APPROVE},
        {.words = {"d", "discard", "n", "no"}, .meaning = VERDICT_DISCARD},
        {.words = {"l", "later", ""}, .meaning = VERDICT_LATER},
        {.words = {"q", "quit"}, .meaning = VERDICT_QUIT},
    };
    char line[256];
    if (!fgets(line, sizeof line, stdin))
        return VERDICT_QUIT;
    for (size_t i = 0; i < OA_COUNT(answers); i++)
        for (size_t j = 0; j < OA_COUNT(answers[i].words) && answers[i].words[j]; j++)
            if (oa_str_is_nocase(oa_str_trim(oa_cstr(line)), answers[i].words[j]))
                return answers[i].meaning;
    return VERDICT_UNCLEAR;
}

/* Keys that were pressed before the diff was shown are no answer, and nor is a pipe that holds some other text. */
static verdict ask(cli *cli, const host_pending_change *change)
{
    bool is_terminal = isatty(STDIN_FILENO);
    cli_note("\n");
    review_show(cli, stderr, change);
    for (;;) {
        tcflush(STDIN_FILENO, TCIFLUSH);
        cli_note("%s: [a]pprove, [d]iscard, [l]ater or [q]uit? ", change->id.ptr);
        verdict answer = read_verdict();
        if (!is_terminal || feof(stdin))
            cli_note("\n");
        if (answer != VERDICT_UNCLEAR || !is_terminal)
            return answer != VERDICT_UNCLEAR ? answer : VERDICT_QUIT;
    }
}

static verdict decide(cli *cli, const host_pending_change *change, review_mode mode)
{
    if (mode == REVIEW_ASK)
        return ask(cli, change);
    return mode == REVIEW_APPROVE && !details_of(cli, change).in_doubt.value ? VERDICT_APPROVE : VERDICT_QUIT;
}

static host_pending_change_list choose(cli *cli, host_pending_change_list queue, const oa_str_list *ids)
{
    host_pending_change_list chosen = {0};
    for (size_t i = 0; i < queue.count; i++)
        if (!ids || oa_str_list_contains(*ids, queue.items[i].id))
            OA_APPEND(cli->arena, &chosen, queue.items[i]);
    return chosen;
}

bool review_changes(cli *cli, const oa_client *client, const oa_str_list *ids, review_mode mode)
{
    host_list_pending_result queue;
    if (!host_client_list_pending(client, NULL, cli->arena, &queue, &cli->error))
        return false;
    host_pending_change_list changes = choose(cli, queue.ok, ids);
    FILE *stream = ids ? stderr : stdout;
    oa_str_list left = {0};
    bool settled = true;
    for (const host_pending_change *change = changes.items; change < changes.items + changes.count; change++) {
        verdict answer = decide(cli, change, mode);
        if (answer == VERDICT_APPROVE)
            settled = review_approve(cli, client, change->id, stream);
        else if (answer == VERDICT_DISCARD)
            settled = review_discard(cli, client, change->id, (oa_str){0}, stream);
        else
            OA_APPEND(cli->arena, &left, change->id);
        if (!settled || answer == VERDICT_QUIT)
            mode = REVIEW_LEAVE;
    }
    if (left.count > 0 && !cli->json)
        cli_note("Still staged: %s. `conifer pending --review` goes through them.\n",
                 display_join(left, " ", cli->arena).ptr);
    return settled;
}
