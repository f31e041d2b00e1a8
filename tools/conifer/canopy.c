/* conifer canopy: the verbs of the registry, which need no Host. */
#include "tools/conifer/canopy.h"

#include "engine/base/home.h"
#include "engine/canopy/instances.h"
#include "engine/proxy/money.h"
#include "host_types.h"
#include "tools/conifer/display.h"
#include "tools/conifer/terms.h"
#include "tools/conifer/verbs.h"

#include <inttypes.h>
#include <unistd.h>

/* A link stays one, so that the instance follows an upgrade. */
static oa_str absolute(oa_str path, oa_arena *arena)
{
    char folder[4096];
    bool is_relative = path.ptr && !oa_str_starts_with(path, "/") && getcwd(folder, sizeof folder);
    return is_relative ? oa_str_format(arena, "%s/%s", folder, path.ptr) : path;
}

static int add(cli *cli)
{
    terms_flags given = {0};
    oa_str harness = {0}, program = {0};
    oa_opt_int capacity = {.value = 1};
    oa_opt_bool network = {0}, enabled = {0}, replaces = {0};
    const cli_flag flags[] = {
        {.name = "harness", .value = "ID", .text = &harness, .help = "conifer, codex or claude-code"},
        UPSTREAM_FLAGS(&given),
        {.name = "capacity", .value = "N", .integer = &capacity, .help = "Run this many legs at once (1)"},
        {.name = "program", .value = "FILE", .text = &program, .help = "The harness's program (the one in PATH)"},
        {.name = "network", .boolean = &network, .help = "Let its legs reach more than the proxy"},
        {.name = "enabled", .boolean = &enabled, .help = "With --no-enabled, nothing is placed on it"},
        {.name = "replace", .boolean = &replaces, .help = "Replace an instance of that name"},
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    if (!canopy_harness_id_named(harness))
        return cli_misuse(cli, "--harness must be conifer, codex or claude-code");
    if (!given.price.ptr)
        return cli_misuse(cli, "--price IN,OUT is missing; for a model that costs nothing, it is 0,0");
    if (!terms_read(cli, &given))
        return cli_report(cli);
    canopy_instance instance = instance_of_terms(&given.terms);
    instance.name = cli->operands.items[0];
    instance.harness = canopy_harness_id_named(harness);
    instance.capacity = capacity.value;
    instance.program = absolute(program, cli->arena);
    instance.network = network;
    instance.enabled = enabled;
    const char *home = home_open(cli->arena, &cli->error);
    if (!home || !instances_add(home, &instance, replaces.value, cli->arena, &cli->error))
        return cli_report(cli);
    if (cli->json)
        cli_print_json(cli, &canopy_instance_descriptor, &instance);
    else
        cli_print("Added %s. Try: conifer canopy run %s --budget 1 GOAL\n", instance.name.ptr, instance.name.ptr);
    return CLI_OK;
}

static int remove_instance(cli *cli)
{
    if (!cli_parse(cli, NULL))
        return cli->status;
    const char *home = home_open(cli->arena, &cli->error);
    if (!home || !instances_remove(home, cli->operands.items[0], cli->arena, &cli->error))
        return cli_report(cli);
    if (!cli->json)
        cli_print("Removed %s. Its tasks stay, and any that is running goes on.\n", cli->operands.items[0].ptr);
    return CLI_OK;
}

static void print_instances(const canopy_registry *registry, oa_arena *arena)
{
    display_table table = {.arena = arena};
    display_row(&table, OA_STR("NAME"), OA_STR("HARNESS"), OA_STR("UPSTREAM"), OA_STR("MODEL"), OA_STR("PRICE"),
                OA_STR("CAPACITY"), OA_STR("CREDENTIAL"), OA_STR("RACK"));
    for (size_t i = 0; i < registry->instances.count; i++) {
        const canopy_instance *row = &registry->instances.items[i];
        display_row(&table, row->name, canopy_harness_id_name(row->harness),
                    row->upstream.ptr ? row->upstream : OA_STR("the Host"), row->model,
                    oa_str_format(arena, "%s, %s", money_spell(row->prices.input, arena).ptr,
                                  money_spell(row->prices.output, arena).ptr),
                    row->enabled.set && !row->enabled.value ? OA_STR("disabled")
                                                            : oa_str_format(arena, "%" PRId64, row->capacity),
                    row->credential, row->rack_id);
    }
    display_print_table(&table, "There are no instances. `conifer canopy add` makes one.");
}

static int list_instances(cli *cli)
{
    if (!cli_parse(cli, NULL))
        return cli->status;
    canopy_registry registry;
    const char *home = home_find(cli->arena, &cli->error);
    if (!home || !instances_read(home, cli->arena, &registry, &cli->error))
        return cli_report(cli);
    const host_canopy_envelope envelope = {.data = canopy_registry_to_json(&registry, cli->arena),
                                           .meta.refusal = oa_some_bool(false),
                                           .error_is_null = true};
    if (cli->json)
        cli_print_json(cli, &host_canopy_envelope_descriptor, &envelope);
    else
        print_instances(&registry, cli->arena);
    return CLI_OK;
}

static const cli_verb add_verb = {
    .name = "add", .operands = "NAME", .summary = "Register a harness with its upstream and prices", .run = add};
static const cli_verb remove_verb = {
    .name = "remove", .operands = "NAME", .summary = "Forget an instance", .run = remove_instance};
static const cli_verb instances_verb = {.name = "instances", .summary = "List the instances", .run = list_instances};

const cli_verb canopy_verb = {
    .name = "canopy",
    .summary = "Run coding agents in a sandbox, under a hard budget",
    .verbs = (const cli_verb *const[]){&add_verb, &remove_verb, &instances_verb, &canopy_plan_verb, &canopy_run_verb,
                                       &canopy_tasks_verb, &canopy_events_verb, &canopy_kill_verb, NULL},
};
