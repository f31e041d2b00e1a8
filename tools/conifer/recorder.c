/* conifer recorder: the verbs that ask the Host. */
#include "tools/conifer/recorder.h"

#include "engine/base/home.h"
#include "engine/proxy/credential.h"
#include "engine/recorder/rack.h"
#include "engine/text/text.h"
#include "host_client.h"
#include "tools/conifer/display.h"
#include "tools/conifer/remote.h"
#include "tools/conifer/verbs.h"

#include <inttypes.h>

#define MIB (INT64_C(1) << 20)

typedef host_recorder_rack_list_racks_item rack_row;

bool recorder_rack_named(cli *cli, oa_str name, oa_str *rack_id)
{
    *rack_id = oa_str_starts_with(name, "rack_") ? name : oa_str_format(cli->arena, "rack_%s", name.ptr);
    return rack_check_id(*rack_id, &cli->error) || oa_fail_context(&cli->error, "%s", rack_id->ptr);
}

bool recorder_operand(cli *cli, oa_str *rack_id)
{
    return recorder_rack_named(cli, cli->operands.items[0], rack_id);
}

bool recorder_no_such_rack(cli *cli, oa_str rack_id, oa_str_list known)
{
    oa_str nearest = text_nearest(rack_id, known);
    if (nearest.ptr)
        return oa_fail(&cli->error, OA_ERROR_NOT_FOUND, "%s has no history; did you mean %s?", rack_id.ptr,
                       nearest.ptr);
    return oa_fail(&cli->error, OA_ERROR_NOT_FOUND, "%s has no history; `conifer recorder racks` lists the racks",
                   rack_id.ptr);
}

static bool fetch_racks(cli *cli, oa_client *client, host_recorder_rack_list *list, oa_http_reply *reply)
{
    host_recorder_grants_result result;
    if (!host_client_recorder_grants(client, NULL, cli->arena, &result, &cli->error))
        return false;
    remote_read(cli, result.ok->data, &host_recorder_rack_list_descriptor, list);
    *reply = result.http;
    return true;
}

/* The rack that the operand names. One that is not listed has only its id, and `cli->error` says so. */
static bool find_rack(cli *cli, oa_client *client, rack_row *row)
{
    host_recorder_rack_list list;
    oa_http_reply reply;
    *row = (rack_row){0};
    if (!recorder_operand(cli, &row->rack_id) || !fetch_racks(cli, client, &list, &reply))
        return false;
    oa_str_list others = {0};
    for (size_t i = 0; i < list.racks.count; i++) {
        if (oa_str_equal(list.racks.items[i].rack_id, row->rack_id))
            *row = list.racks.items[i];
        OA_APPEND(cli->arena, &others, list.racks.items[i].rack_id);
    }
    if (!row->health)
        recorder_no_such_rack(cli, row->rack_id, others);
    return true;
}

static recorder_rack_notes notes_of(const cli *cli, const rack_row *row)
{
    recorder_rack_notes notes;
    remote_read_extra(cli, row->extra, &recorder_rack_notes_descriptor, &notes);
    return notes;
}

static oa_str mebibytes(int64_t bytes, oa_arena *arena)
{
    return oa_str_format(arena, "%.*f MiB", bytes % MIB != 0, (double)bytes / (double)MIB);
}

static oa_str count_text(oa_opt_int count, oa_arena *arena)
{
    return count.set ? oa_str_format(arena, "%" PRId64, count.value) : OA_STR("?");
}

static int list_racks(cli *cli)
{
    oa_client client;
    host_recorder_rack_list list;
    oa_http_reply reply;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    if (!fetch_racks(cli, &client, &list, &reply))
        return cli_report(cli);
    if (remote_echo(cli, &reply))
        return CLI_OK;
    oa_arena *arena = cli->arena;
    display_table table = {.arena = arena};
    display_row(&table, OA_STR("RACK"), OA_STR("HEALTH"), OA_STR("TURNS"), OA_STR("GAPS"), OA_STR("SIZE"),
                OA_STR("KEEPS"), OA_STR("LAST EVENT"), OA_STR("NOTE"));
    for (size_t i = 0; i < list.racks.count; i++) {
        const rack_row *row = &list.racks.items[i];
        display_row(&table, row->rack_id, host_recorder_rack_list_racks_item_health_name(row->health),
                    count_text(row->turns, arena), count_text(row->gaps, arena), mebibytes(row->size_bytes, arena),
                    oa_str_format(arena, "%" PRId64 "d, %s", row->policy.days.value,
                                  mebibytes(row->policy.max_bytes.value, arena).ptr),
                    row->last_ingest_ms.set ? display_time(row->last_ingest_ms.value / 1000, arena) : OA_STR("-"),
                    notes_of(cli, row).detail);
    }
    display_print_table(&table, "There are no racks. `conifer recorder arm NAME` starts one.");
    return CLI_OK;
}

static void announce_grant(const cli *cli, const host_recorder_grant *grant)
{
    display_line(stderr, DISPLAY_BOLD, "%.*s", OA_STR_ARG(grant->consent_line));
    display_line(stderr, DISPLAY_PLAIN, "%.*s keeps %" PRId64 " days and up to %s.%s Its write token, shown this once:",
                 OA_STR_ARG(grant->rack_id), grant->policy.days.value,
                 mebibytes(grant->policy.max_bytes.value, cli->arena).ptr,
                 grant->token_rotated.value ? " The old token no longer works." : "");
    cli_print("%.*s\n", OA_STR_ARG(grant->write_token));
}

/* An absent token takes back the one that the proxy had. */
static bool tell_proxy(cli *cli, oa_str rack_id, oa_str write_token)
{
    const char *home = home_find(cli->arena, &cli->error);
    if (home && !write_token.ptr)
        credential_withdraw_rack(home, rack_id, cli->arena);
    return home && (!write_token.ptr || credential_hand_over_rack(home, rack_id, write_token, cli->arena, &cli->error));
}

/* What no flag names stays as it is: the Host would take the defaults, and evict by them at once. */
static int arm(cli *cli)
{
    oa_opt_int days = {0}, max_mib = {0};
    oa_opt_bool tool_io_full = {0};
    const cli_flag flags[] = {
        {.name = "days", .value = "N", .integer = &days, .help = "Keep events this long, from 1 to 365 (30)"},
        {.name = "max-mib", .value = "N", .integer = &max_mib, .help = "Keep this much, from 64 to 32768 (2048)"},
        {.name = "tool-io-full", .boolean = &tool_io_full, .help = "Keep tool results whole, not their first 16 KiB"},
        {0},
    };
    oa_client client;
    rack_row row;
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    if (max_mib.set && (max_mib.value < 64 || max_mib.value > 32768))
        return cli_misuse(cli, "--max-mib must be from 64 to 32768");
    if (!find_rack(cli, &client, &row))
        return cli_report(cli);
    host_recorder_grant_put_policy policy = {
        .days = days.set ? days : row.policy.days,
        .max_bytes = max_mib.set ? oa_some_int(max_mib.value * MIB) : row.policy.max_bytes,
    };
    host_recorder_arm_args args = {.rack_id = row.rack_id,
                                   .body = {.armed = HOST_RECORDER_GRANT_PUT_ARMED_TRUE, .policy = &policy}};
    if (tool_io_full.set ? tool_io_full.value : notes_of(cli, &row).tool_io_full)
        args.body.tool_io_full = HOST_RECORDER_GRANT_PUT_TOOL_IO_FULL_TRUE;
    host_recorder_arm_result result;
    if (!host_client_recorder_arm(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    host_recorder_grant grant;
    remote_read(cli, result.ok->data, &host_recorder_grant_descriptor, &grant);
    bool told = tell_proxy(cli, row.rack_id, grant.write_token);
    if (!remote_echo(cli, &result.http))
        announce_grant(cli, &grant);
    return told ? CLI_OK : cli_report(cli);
}

/* The Host disarms any id, so a slip would pass for success while the real rack went on recording. */
static int disarm(cli *cli)
{
    oa_client client;
    rack_row row;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    if (!find_rack(cli, &client, &row) || !row.health)
        return cli_report(cli);
    host_recorder_arm_args args = {.rack_id = row.rack_id, .body.armed = HOST_RECORDER_GRANT_PUT_ARMED_FALSE};
    host_recorder_arm_result result;
    if (!host_client_recorder_arm(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    tell_proxy(cli, row.rack_id, (oa_str){0});
    if (!remote_echo(cli, &result.http))
        display_line(stdout, DISPLAY_PLAIN, "Disarmed %s. Its history stays until it ages out or is purged.",
                     row.rack_id.ptr);
    return CLI_OK;
}

static int purge(cli *cli)
{
    oa_client client;
    rack_row row;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    if (!find_rack(cli, &client, &row))
        return cli_report(cli);
    host_recorder_purge_args args = {.rack_id = row.rack_id};
    host_recorder_purge_result result;
    oa_error unlisted = cli->error;
    if (!host_client_recorder_purge(&client, &args, cli->arena, &result, &cli->error)) {
        if (!row.health && cli->error.kind == OA_ERROR_NOT_FOUND)
            cli->error = unlisted; /* it has the suggestion */
        return cli_report(cli);
    }
    tell_proxy(cli, row.rack_id, (oa_str){0});
    if (remote_echo(cli, &result.http))
        return CLI_OK;
    host_recorder_purge_act act;
    remote_read(cli, result.ok->data, &host_recorder_purge_act_descriptor, &act);
    if (act.outcome == HOST_RECORDER_PURGE_ACT_OUTCOME_OK)
        display_line(stdout, DISPLAY_PLAIN, "Purged %s: its key and its write token are gone, and %s is free.",
                     args.rack_id.ptr, mebibytes(act.bytes_freed.value, cli->arena).ptr);
    else
        display_line(stdout, DISPLAY_PLAIN, "%s was empty already.", args.rack_id.ptr);
    return CLI_OK;
}

static const cli_verb arm_verb = {
    .name = "arm",
    .operands = "RACK",
    .summary = "Let a rack record, and print its new write token",
    .details = "A rack that exists keeps each setting that no flag names.",
    .run = arm,
};
static const cli_verb disarm_verb = {
    .name = "disarm", .operands = "RACK", .summary = "Stop recording, and keep the history", .run = disarm};
static const cli_verb racks_verb = {.name = "racks", .summary = "List the racks and their health", .run = list_racks};
static const cli_verb purge_verb = {
    .name = "purge", .operands = "RACK", .summary = "Destroy a rack's key and history, for good", .run = purge};

const cli_verb recorder_verb = {
    .name = "recorder",
    .summary = "Record what agents and models say, and read it back",
    .details = "A RACK is rack_NAME, or just NAME.",
    .verbs = (const cli_verb *const[]){&arm_verb, &disarm_verb, &racks_verb, &recorder_show_verb, &recorder_export_verb,
                                       &purge_verb, NULL},
    .run = list_racks,
};
