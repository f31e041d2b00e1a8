/* From a source to a registered kernel: compile, load, and compare. */
#include "engine/base/folder.h"
#include "engine/lab/compiler.h"
#include "engine/lab/digest.h"
#include "engine/lab/internal.h"
#include "engine/lab/ops.h"

#include <mbedtls/base64.h>

static oa_str base64_of(oa_str bytes, oa_arena *arena)
{
    size_t room = (bytes.len + 2) / 3 * 4 + 1, length;
    unsigned char *text = oa_arena_alloc(arena, room);
    mbedtls_base64_encode(text, room, &length, (const unsigned char *)bytes.ptr, bytes.len);
    return (oa_str){(const char *)text, length};
}

static bool compile(lab_visit visit, lab_kernel *kernel, oa_error *error)
{
    const lab_options *options = &visit.lab->options;
    compiled built;
    if (!compiler_build(&(compiler){options->sandbox, visit.cancel, visit.arena}, kernel->source, &built, error))
        return false;
    kernel->report.warnings = built.warnings;
    kernel->code = (lab_code){
        .serial = registry_next_serial(options->registry),
        .name = kernel->report.name,
        .library = base64_of(built.library, visit.arena),
    };
    return true;
}

/* Learns the kernel's op, and places it on every site of that. */
static bool inspect(lab_visit visit, const lab_trace *trace, lab_placement *placement, oa_str *op, oa_error *error)
{
    lab_order order = {.action = LAB_ORDER_ACTION_INSPECT, .setup = {.items = placement, .count = 1}};
    lab_inspection inspection;
    if (!lab_give_order(visit, &order, &lab_inspection_descriptor, &inspection, error))
        return false;
    *op = inspection.op;
    lab_traced_slot_list slots = ops_slots(trace, *op, visit.arena);
    for (size_t i = 0; i < slots.count; i++)
        for (size_t j = 0; j < slots.items[i].sites.count; j++)
            OA_APPEND(visit.arena, &placement->sites, slots.items[i].sites.items[j]);
    return slots.count > 0 ||
           oa_fail(error, OA_ERROR_INVALID,
                   "the kernel is for `%s`, which is no bindable op of the model; `conifer lab ops` lists them",
                   op->ptr);
}

static bool compare(lab_visit visit, lab_placement *placement, lab_report *report, oa_error *error)
{
    lab_order order = {.action = LAB_ORDER_ACTION_TRY, .setup = {.items = placement, .count = 1}};
    lab_parity parity;
    if (!lab_give_order(visit, &order, &lab_parity_descriptor, &parity, error))
        return false;
    report->findings = parity.findings;
    report->verdict = parity.passed ? LAB_REPORT_VERDICT_PASSED : LAB_REPORT_VERDICT_FAILED;
    report->bindable = parity.passed || report->mode != LAB_MODE_STRICT;
    return true;
}

bool lab_register_under(lab_visit visit, lab_mode mode, oa_str name, oa_str source, lab_report *report, oa_error *error)
{
    lab_kernel kernel = {.source = source};
    kernel.report = (lab_report){
        .name = name,
        .sha256 = digest_of(source, visit.arena),
        .mode = mode,
        .verdict = LAB_REPORT_VERDICT_SKIPPED,
        .bindable = true,
    };
    const lab_trace *trace = lab_trace_model(visit, error);
    if (!trace || !folder_check_name(name, error) || !compile(visit, &kernel, error))
        return false;
    lab_placement placement = {.code = kernel.code};
    if (!inspect(visit, trace, &placement, &kernel.report.op, error) ||
        (mode != LAB_MODE_OFF && !compare(visit, &placement, &kernel.report, error)))
        return false;
    *report = kernel.report;
    return registry_add(visit.lab->options.registry, &kernel, error);
}

bool lab_register(lab_visit visit, oa_str name, oa_str source, lab_report *report, oa_error *error)
{
    lab_mode mode;
    return lab_read_mode(visit, &mode, error) && lab_register_under(visit, mode, name, source, report, error);
}
