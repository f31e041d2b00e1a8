/* Registering and binding kernels, and the mode that gates them. */
#include "handlers/lab/visit.h"

int host_register_kernel(host_register_kernel_call *call)
{
    lab_report report;
    if (!lab_register(visit_of(call), call->body.name, call->body.source, &report, &call->error))
        return reply_error(call);
    return reply_json(call, 201, lab_report, &report);
}

int host_bind_components(host_bind_components_call *call)
{
    if (!lab_bind(visit_of(call), &call->body, &call->error))
        return reply_error(call);
    return host_bind_components_ok(call, &(host_bind_components_reply){0});
}

int host_clear_bindings(host_clear_bindings_call *call)
{
    if (!lab_clear(visit_of(call), &call->error))
        return reply_error(call);
    return host_clear_bindings_ok(call, &(host_clear_bindings_reply){0});
}

int host_get_parity_mode(host_get_parity_mode_call *call)
{
    lab_mode mode;
    if (!lab_read_mode(visit_of(call), &mode, &call->error))
        return reply_error(call);
    return host_get_parity_mode_ok(call, &(host_parity_mode){.mode = lab_mode_name(mode)});
}

int host_set_parity_mode(host_set_parity_mode_call *call)
{
    if (!lab_set_mode(visit_of(call), call->body.mode, &call->error))
        return reply_error(call);
    return host_set_parity_mode_ok(call, &(host_parity_mode){.mode = call->body.mode});
}

int host_set_parity_mode_alias(host_set_parity_mode_alias_call *call)
{
    if (!lab_set_mode(visit_of(call), call->body.mode, &call->error))
        return reply_error(call);
    return host_set_parity_mode_alias_ok(call, &(host_parity_mode){.mode = call->body.mode});
}
