/* Saving what is bound as a Config, and binding it again. */
#include "engine/base/durable.h"
#include "engine/base/folder.h"
#include "engine/base/log.h"
#include "engine/lab/files.h"
#include "engine/lab/internal.h"
#include "engine/lab/ops.h"

#include <stdlib.h>

static const char *configs_folder(lab_visit visit)
{
    return oa_str_format(visit.arena, "%s/configs", visit.lab->options.home).ptr;
}

bool lab_list_configs(lab_visit visit, oa_str_list *names, oa_error *error)
{
    return folder_list(configs_folder(visit), ".json", visit.arena, names, error);
}

bool lab_read_config(lab_visit visit, oa_str name, const oa_json **config, oa_error *error)
{
    lab_config read;
    if (!folder_check_name(name, error) || !lab_require_model(visit, error) ||
        !files_read_named_config(visit.lab->options.home, name, visit.arena, &read, error))
        return false;
    *config = lab_config_to_json(&read, visit.arena);
    return true;
}

/* In the graph's order, or the op's name for all of its slots, so that equal bindings give equal files. */
static oa_str_list components_of(const lab_report *kernel, const lab_state *state, const lab_trace *trace,
                                 oa_arena *arena)
{
    lab_traced_slot_list slots = ops_slots(trace, kernel->op, arena);
    oa_str_list components = {0};
    for (size_t i = 0; i < slots.count; i++)
        for (size_t j = 0; j < state->bindings.count; j++)
            if (oa_str_equal(state->bindings.items[j].slot, slots.items[i].slot.id) &&
                oa_str_equal(state->bindings.items[j].kernel, kernel->name))
                OA_APPEND(arena, &components, slots.items[i].slot.id);
    if (components.count == slots.count) {
        components.count = 0;
        OA_APPEND(arena, &components, kernel->op);
    }
    return components;
}

static int compare_names(const void *left, const void *right)
{
    return oa_str_compare(((const lab_kernel *)left)->report.name, ((const lab_kernel *)right)->report.name);
}

static void add_bound_kernels(lab_visit visit, const lab_trace *trace, oa_str resident_sha256, lab_config *config)
{
    lab_state state = registry_read(visit.lab->options.registry, visit.arena);
    if (state.kernels.count > 0)
        qsort(state.kernels.items, state.kernels.count, sizeof *state.kernels.items, compare_names);
    for (size_t i = 0; i < state.kernels.count; i++) {
        const lab_report *report = &state.kernels.items[i].report;
        oa_str_list components = components_of(report, &state, trace, visit.arena);
        if (components.count == 0)
            continue;
        lab_config_kernel kernel = {.name = report->name, .op = report->op, .source = state.kernels.items[i].source};
        kernel.parity = (lab_parity_record){
            .mode = report->mode,
            .source_sha256 = report->sha256,
            .weights_sha256 = resident_sha256,
            .findings = report->findings,
        };
        OA_APPEND(visit.arena, &config->kernels, kernel);
        OA_APPEND(visit.arena, &config->bindings,
                  (lab_config_binding){.kernel = report->name, .components = components});
    }
}

static bool identify_resident(lab_visit visit, weights_identity *identity, oa_error *error)
{
    return files_identify_weights(oa_cstr(visit.lab->options.model_path), visit.cancel, visit.arena, identity, error);
}

static bool identify_pinned(lab_visit visit, oa_str path, const lab_trace *trace, weights_identity *pinned,
                            oa_error *error)
{
    if (!files_identify_weights(path, visit.cancel, visit.arena, pinned, error))
        return oa_fail(error, error->kind == OA_ERROR_CANCELLED ? error->kind : OA_ERROR_INVALID, "%s", error->message);
    return oa_str_equal(pinned->architecture, trace->architecture) ||
           oa_fail(error, OA_ERROR_INVALID, "%s is a %s model, but the resident one is %s", path.ptr,
                   pinned->architecture.ptr, trace->architecture.ptr);
}

bool lab_save_config(lab_visit visit, const host_save_config_request *request, oa_error *error)
{
    const char *path = files_config_path(visit.lab->options.home, request->name, visit.arena, error);
    const lab_trace *trace = path ? lab_trace_model(visit, error) : NULL;
    weights_identity pinned;
    if (!trace || !identify_pinned(visit, request->weights_path, trace, &pinned, error))
        return false;
    weights_identity resident = pinned;
    if (!oa_str_is(request->weights_path, visit.lab->options.model_path) && !identify_resident(visit, &resident, error))
        return false;

    lab_config config = {.format = LAB_CONFIG_FORMAT, .architecture = trace->architecture};
    config.weights.path = request->weights_ref_path.len > 0 ? request->weights_ref_path : request->weights_path;
    config.weights.sha256 = pinned.sha256;
    add_bound_kernels(visit, trace, resident.sha256, &config);
    oa_buf text = {.arena = visit.arena};
    oa_json_write_indented(&text, lab_config_to_json(&config, visit.arena));
    oa_buf_putc(&text, '\n');
    return durable_make_folder(configs_folder(visit), error) && durable_replace(path, oa_buf_str(&text), 0600, error);
}

/* Under the mode that it was registered with, and on this processor, which may be another. */
static bool adopt_kernel(lab_visit visit, const lab_config_kernel *kernel, oa_error *error)
{
    lab_report report;
    if (!lab_register_under(visit, kernel->parity.mode, kernel->name, kernel->source, &report, error))
        return oa_fail_context(error, "its kernel %s", kernel->name.ptr);
    if (report.bindable && report.verdict != LAB_REPORT_VERDICT_PASSED)
        log_warning("the kernel %s is bound though it has not passed parity", kernel->name.ptr);
    return true;
}

bool lab_adopt_config(lab_visit visit, const lab_config *config, oa_error *error)
{
    weights_identity resident;
    if (!lab_require_model(visit, error) || !identify_resident(visit, &resident, error))
        return false;
    if (!oa_str_equal(resident.sha256, config->weights.sha256))
        return oa_fail(error, OA_ERROR_CONFLICT, "it pins other weights than %s, by their SHA-256",
                       visit.lab->options.model_path);
    for (size_t i = 0; i < config->kernels.count; i++)
        if (!adopt_kernel(visit, &config->kernels.items[i], error))
            return false;
    for (size_t i = 0; i < config->bindings.count; i++) {
        const lab_config_binding *binding = &config->bindings.items[i];
        if (!lab_bind(visit, &(host_bind_request){.kernel = binding->kernel, .components = binding->components}, error))
            return false;
    }
    return true;
}
