/* What the resident model is made of. */
#include "handlers/lab/visit.h"

int host_get_graph(host_get_graph_call *call)
{
    lab_graph graph;
    if (!lab_read_graph(visit_of(call), &graph, &call->error))
        return reply_error(call);
    return reply_json(call, 200, lab_graph, &graph);
}

int host_list_parts(host_list_parts_call *call)
{
    lab_parts parts;
    if (!lab_read_parts(visit_of(call), &parts, &call->error))
        return reply_error(call);
    return reply_json(call, 200, lab_parts, &parts);
}

int host_list_kernels(host_list_kernels_call *call)
{
    lab_parts parts;
    if (!lab_read_parts(visit_of(call), &parts, &call->error))
        return reply_error(call);
    return reply_json(call, 200, lab_parts, &parts);
}

int host_describe_ops(host_describe_ops_call *call)
{
    host_describe_ops_reply reply = {0};
    if (!lab_read_ops(visit_of(call), &reply.ops, &call->error))
        return reply_error(call);
    return host_describe_ops_ok(call, &reply);
}

int host_get_kernel_stub(host_get_kernel_stub_call *call)
{
    host_get_kernel_stub_reply stub = {.op = call->op, .target = OA_STR(LAB_TARGET)};
    if (!lab_read_stub(visit_of(call), call->op, &stub.source, &call->error))
        return reply_error(call);
    return host_get_kernel_stub_ok(call, &stub);
}
