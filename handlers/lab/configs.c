/* Configs: bindings that are saved with their kernels, and pinned to a GGUF. */
#include "handlers/lab/visit.h"

int host_list_configs(host_list_configs_call *call)
{
    oa_str_list names;
    if (!lab_list_configs(visit_of(call), &names, &call->error))
        return reply_error(call);
    return host_list_configs_ok(call, &names);
}

int host_save_config(host_save_config_call *call)
{
    if (!lab_save_config(visit_of(call), &call->body, &call->error))
        return reply_error(call);
    return host_save_config_created(call, &(host_save_config_reply){.name = call->body.name});
}

int host_get_config(host_get_config_call *call)
{
    const oa_json *config;
    if (!lab_read_config(visit_of(call), call->name, &config, &call->error))
        return reply_error(call);
    return host_get_config_ok(call, config);
}

int host_validate_config(host_validate_config_call *call)
{
    host_validation_report report;
    if (!lab_validate(visit_of(call), &call->body, &report, &call->error))
        return reply_error(call);
    return host_validate_config_ok(call, &report);
}
