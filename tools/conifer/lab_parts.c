/* conifer lab graph, ops, stub and kernels: what there is to bind, and with what. */
#include "tools/conifer/lab.h"

#include <inttypes.h>

static oa_str shape_of(const lab_node *node, oa_arena *arena)
{
    oa_buf text = {.arena = arena};
    oa_buf_add(&text, node->type);
    for (size_t i = 0; i < node->shape.count; i++)
        oa_buf_printf(&text, "%s%" PRId64, i > 0 ? "x" : " ", node->shape.items[i]);
    return oa_buf_str(&text);
}

static int graph(cli *cli)
{
    oa_opt_bool all = {0};
    oa_opt_int layer = {0};
    const cli_flag flags[] = {
        {"layer", "N", "Show this layer alone", .integer = &layer},
        {"all", NULL, "Show the nodes that cannot be bound too", .boolean = &all},
        {0},
    };
    oa_client client;
    host_get_graph_result result;
    if (!remote_begin(cli, flags, &client))
        return cli->status;
    if (!host_client_get_graph(&client, NULL, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (remote_echo(cli, &result.http))
        return CLI_OK;
    lab_graph whole;
    lab_read_reply(cli, &result.http, &lab_graph_descriptor, &whole);
    display_table table = {.arena = cli->arena};
    display_row(&table, OA_STR("NODE"), OA_STR("ROLE"), OA_STR("OUTPUT"), OA_STR("KERNEL"));
    for (size_t i = 0; i < whole.nodes.count; i++) {
        const lab_node *node = &whole.nodes.items[i];
        if ((all.value || node->swappable) && (!layer.set || (node->layer.set && node->layer.value == layer.value)))
            display_row(&table, node->id, node->role, shape_of(node, cli->arena), node->binding);
    }
    display_print_table(&table, "The model has no such layer.");
    return CLI_OK;
}

static oa_str inputs_of(const lab_op *op, oa_arena *arena)
{
    oa_str_list inputs = {0};
    for (size_t i = 0; i < op->inputs.count; i++) {
        const lab_op_input *input = &op->inputs.items[i];
        OA_APPEND(arena, &inputs,
                  oa_str_format(arena, "%s (%s)", input->name.ptr, display_join(input->types, " ", arena).ptr));
    }
    return display_join(inputs, ", ", arena);
}

static int ops(cli *cli)
{
    oa_client client;
    host_describe_ops_result result;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    if (!host_client_describe_ops(&client, NULL, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (remote_echo(cli, &result.http))
        return CLI_OK;
    display_table table = {.arena = cli->arena};
    display_row(&table, OA_STR("OP"), OA_STR("SLOTS"), OA_STR("INPUTS"), OA_STR("COMPUTES"));
    for (size_t i = 0; i < result.ok->ops.count; i++) {
        lab_op op;
        remote_read(cli, result.ok->ops.items[i], &lab_op_descriptor, &op);
        display_row(&table, op.op, oa_str_format(cli->arena, "%" PRId64, op.slots), inputs_of(&op, cli->arena),
                    op.formula);
    }
    display_print_table(&table, "The model has no op that can be bound.");
    return CLI_OK;
}

static int stub(cli *cli)
{
    oa_client client;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    host_get_kernel_stub_args args = {.op = cli->operands.items[0]};
    host_get_kernel_stub_result result;
    if (!host_client_get_kernel_stub(&client, &args, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (!remote_echo(cli, &result.http))
        display_text(stdout, result.ok->source);
    return CLI_OK;
}

static oa_str standing_of(const lab_report *kernel, const lab_parts *parts, oa_arena *arena)
{
    size_t slots = 0;
    for (size_t i = 0; i < parts->slots.count; i++)
        slots += oa_str_equal(parts->slots.items[i].binding, kernel->name);
    if (kernel->bindable)
        return oa_str_format(arena, "bound to %zu slot%s", slots, slots == 1 ? "" : "s");
    return kernel->fault.ptr ? kernel->fault : OA_STR("cannot be bound");
}

static int kernels(cli *cli)
{
    oa_client client;
    host_list_kernels_result result;
    if (!remote_begin(cli, NULL, &client))
        return cli->status;
    if (!host_client_list_kernels(&client, NULL, cli->arena, &result, &cli->error))
        return cli_report(cli);
    if (remote_echo(cli, &result.http))
        return CLI_OK;
    lab_parts parts;
    lab_read_reply(cli, &result.http, &lab_parts_descriptor, &parts);
    display_table table = {.arena = cli->arena};
    display_row(&table, OA_STR("KERNEL"), OA_STR("OP"), OA_STR("PARITY"), OA_STR("STATE"));
    for (size_t i = 0; i < parts.kernels.count; i++) {
        const lab_report *kernel = &parts.kernels.items[i];
        display_row(&table, kernel->name, kernel->op, lab_report_verdict_name(kernel->verdict),
                    standing_of(kernel, &parts, cli->arena));
    }
    display_print_table(&table, "No kernel is registered. `conifer lab stub OP` prints one to start from.");
    return CLI_OK;
}

const cli_verb lab_graph_verb = {.name = "graph", .summary = "List the nodes that the model computes", .run = graph};
const cli_verb lab_ops_verb = {.name = "ops", .summary = "List the ops that a kernel can compute", .run = ops};
const cli_verb lab_stub_verb = {
    .name = "stub", .operands = "OP", .summary = "Print a correct kernel to start from", .run = stub};
const cli_verb lab_kernels_verb = {.name = "kernels", .summary = "List the registered kernels", .run = kernels};
