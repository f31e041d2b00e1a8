/* conifer agents: the stored agents. */
#include "engine/grants/grants.h"
#include "host_client.h"
#include "tools/conifer/display.h"
#include "tools/conifer/remote.h"
#include "tools/conifer/verbs.h"

#define DESCRIPTION_LIMIT 80

static oa_str approvals_of(const host_agent_spec *spec)
{
    if (!spec->approvals)
        return OA_STR("prompt");
    if (spec->approvals->which == HOST_AGENT_SPEC_APPROVALS_IS_POLICY)
        return host_agent_spec_approvals_policy_policy_name(spec->approvals->policy.policy);
    return host_agent_spec_approvals_string_name(spec->approvals->string);
}

static oa_str grants_of(cli *cli, const host_agent_spec *spec)
{
    tools_grants grants;
    remote_read(cli, spec->grants, &tools_grants_descriptor, &grants);
    oa_str_list words = {0};
    for (tools_grant_kind kind = GRANTS_FIRST_KIND; kind <= GRANTS_LAST_KIND; kind++) {
        oa_str_list scopes = grants_scopes(&grants, kind);
        for (size_t i = 0; i < scopes.count; i++)
            OA_APPEND(cli->arena, &words,
                      oa_str_format(cli->arena, "%s:%s", tools_grant_kind_name(kind).ptr, scopes.items[i].ptr));
    }
    if (words.count > 0)
        return display_join(words, ", ", cli->arena);
    return spec->grants ? OA_STR("none") : OA_STR("the Host's");
}

/* For a file that does not parse, the Host gives the fault in place of the spec. */
static oa_str description_of(cli *cli, const host_agent_spec *spec)
{
    for (size_t i = 0; i < spec->extra.count; i++)
        if (oa_str_is(spec->extra.items[i].key, "error"))
            return oa_str_format(cli->arena, "broken: %.*s", OA_STR_ARG(oa_json_string(spec->extra.items[i].value)));
    return display_gist(spec->description, DESCRIPTION_LIMIT, cli->arena);
}

static int list(cli *cli)
{
    oa_client client;
    host_list_profiles_result result;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    if (!host_client_list_profiles(&client, NULL, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (remote_echo(cli, &result.http))
        return CLI_OK;
    display_table table = {.arena = cli->arena};
    display_row(&table, OA_STR("NAME"), OA_STR("APPROVALS"), OA_STR("DESCRIPTION"));
    for (size_t i = 0; i < result.ok.count; i++) {
        const host_agent_spec *spec = &result.ok.items[i];
        display_row(&table, spec->name, approvals_of(spec), description_of(cli, spec));
    }
    display_print_table(&table, "No agent is stored. `conifer agents add NAME` stores one.");
    return CLI_OK;
}

static int show(cli *cli)
{
    oa_client client;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    host_get_profile_args args = {.name = cli->operands.items[0]};
    host_get_profile_result result;
    if (!host_client_get_profile(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (remote_echo(cli, &result.http))
        return CLI_OK;
    const host_agent_spec *spec = result.ok;
    display_line(stdout, DISPLAY_BOLD, "%.*s", OA_STR_ARG(spec->name));
    display_text(stdout, spec->description);
    display_line(stdout, DISPLAY_PLAIN, "approvals  %.*s", OA_STR_ARG(approvals_of(spec)));
    display_line(stdout, DISPLAY_PLAIN, "grants     %.*s", OA_STR_ARG(grants_of(cli, spec)));
    if (spec->persona.len > 0)
        cli_print("\n");
    display_text(stdout, spec->persona);
    return CLI_OK;
}

static int store(cli *cli, const oa_client *client, const host_agent_spec *spec, bool replace)
{
    host_create_profile_result created;
    host_update_profile_result updated;
    bool stored = replace ? host_client_update_profile(client, &(host_update_profile_args){spec->name, *spec},
                                                       cli->arena, &updated, &cli->error)
                          : host_client_create_profile(client, &(host_create_profile_args){*spec}, cli->arena, &created,
                                                       &cli->error);
    if (!stored)
        return cli_report(cli);
    if (!remote_echo(cli, replace ? &updated.http : &created.http))
        display_line(stdout, DISPLAY_PLAIN, "Stored the agent %s.", spec->name.ptr);
    return CLI_OK;
}

static int add(cli *cli)
{
    host_agent_spec spec = {0};
    oa_str policy = {0};
    oa_str_list grant_flags = {0};
    oa_opt_bool replace = {0};
    const cli_flag flags[] = {
        {.name = "persona", .value = "TEXT", .text = &spec.persona, .help = "Its system prompt"},
        {.name = "description", .value = "TEXT", .text = &spec.description, .help = "What it is for"},
        {.name = "grant", .value = "KIND:SCOPE", .list = &grant_flags, .help = "Allow only this; may repeat"},
        {.name = "approvals", .value = "POLICY", .text = &policy, .help = "prompt (the default), auto or deny"},
        {.name = "replace", .boolean = &replace, .help = "Overwrite an agent of that name"},
        {0},
    };
    oa_client client;
    tools_grants grants;
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    host_agent_spec_approvals approvals = {.which = HOST_AGENT_SPEC_APPROVALS_IS_STRING,
                                           .string = host_agent_spec_approvals_string_named(policy)};
    if (policy.ptr && !approvals.string)
        return cli_misuse(cli, "--approvals is prompt, auto or deny, not `%s`", policy.ptr);
    if (!grants_compose(grant_flags, NULL, cli->arena, &grants, &cli->error))
        return cli_report(cli);
    spec.name = cli->operands.items[0];
    spec.approvals = policy.ptr ? &approvals : NULL;
    spec.grants = grant_flags.count > 0 ? tools_grants_to_json(&grants, cli->arena) : NULL;
    return store(cli, &client, &spec, replace.value);
}

static int remove_agent(cli *cli)
{
    oa_client client;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    host_delete_profile_args args = {.name = cli->operands.items[0]};
    host_delete_profile_result result;
    if (!host_client_delete_profile(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (!cli->json)
        display_line(stdout, DISPLAY_PLAIN, "Removed the agent %s.", args.name.ptr);
    return CLI_OK;
}

static const cli_verb list_verb = {.name = "list", .summary = "List the stored agents", .run = list};
static const cli_verb show_verb = {.name = "show", .operands = "NAME", .summary = "Print an agent", .run = show};
static const cli_verb add_verb = {.name = "add", .operands = "NAME", .summary = "Store an agent", .run = add};
static const cli_verb remove_verb = {
    .name = "remove", .operands = "NAME", .summary = "Delete an agent", .run = remove_agent};

const cli_verb agents_verb = {
    .name = "agents",
    .summary = "List, store and remove agents",
    .details = "An agent is also the file agents/NAME.toml in the Host's home, which you can edit.",
    .verbs = (const cli_verb *const[]){&list_verb, &show_verb, &add_verb, &remove_verb, NULL},
    .run = list,
};
