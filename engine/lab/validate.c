/* The three stages of validating a Config. They compile its kernels and run none. */
#include "engine/base/folder.h"
#include "engine/lab/compiler.h"
#include "engine/lab/digest.h"
#include "engine/lab/files.h"
#include "engine/lab/internal.h"
#include "engine/lab/ops.h"

#include <fnmatch.h>

typedef host_validation_report_stages_item stage;

typedef struct validation {
    compiler compiler;
    oa_arena *arena;
    lab_config config;
    stage *signature;
    stage *safety;
    stage *parity;
} validation;

/* A kernel that reaches out in some other way is still stopped when it runs. */
static const char *const reaching_functions[] = {
    "*open*", "creat*",      "*stat",      "*stat64", "access",  "unlink*", "remove", "rename*",      "mkdir*",
    "rmdir",  "chmod",       "readlink*",  "socket*", "connect", "bind",    "listen", "accept*",      "send*",
    "recv*",  "getaddrinfo", "gethostby*", "system",  "exec*",   "*fork",   "clone",  "posix_spawn*", "pthread_create",
    "kill",   "ptrace",      "syscall",    "dlsym",   "ioctl",   "*exit",
};

OA_PRINTF(4, 5) static void remark(validation *self, stage *on, bool passed, const char *format, ...)
{
    oa_buf message = {.arena = self->arena};
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&message, format, arguments);
    va_end(arguments);
    lab_remark finding = {.passed = passed, .message = oa_buf_str(&message)};
    OA_APPEND(self->arena, &on->findings, lab_remark_to_json(&finding, self->arena));
    on->passed &= passed;
}

static void check_weights(validation *self, oa_str path)
{
    weights_identity weights;
    oa_error error;
    if (!files_identify_weights(path, self->compiler.cancel, self->arena, &weights, &error)) {
        remark(self, self->signature, false, "%s", error.message);
        return;
    }
    bool is_pinned = oa_str_equal(weights.sha256, self->config.weights.sha256);
    remark(self, self->signature, is_pinned, "the weights' SHA-256 is %s, %s", weights.sha256.ptr,
           is_pinned ? "as pinned" : "which is not the one pinned");
    remark(self, self->signature, oa_str_equal(weights.architecture, self->config.architecture),
           "the weights' architecture is %s, and the Config's is %s", weights.architecture.ptr,
           self->config.architecture.ptr);
}

static bool is_component_of(oa_str component, oa_str op, oa_arena *arena)
{
    return oa_str_equal(component, op) || strstr(component.ptr, oa_str_format(arena, ".%s.", op.ptr).ptr);
}

static void check_binding(validation *self, const lab_config_binding *binding)
{
    const lab_config_kernel *kernel = NULL;
    for (size_t i = 0; i < self->config.kernels.count; i++)
        if (oa_str_equal(self->config.kernels.items[i].name, binding->kernel))
            kernel = &self->config.kernels.items[i];
    if (!kernel)
        remark(self, self->signature, false, "%s is bound, but is not among the kernels", binding->kernel.ptr);
    for (size_t i = 0; kernel && i < binding->components.count; i++)
        if (!is_component_of(binding->components.items[i], kernel->op, self->arena))
            remark(self, self->signature, false, "%s computes %s, so it cannot be bound to %s", kernel->name.ptr,
                   kernel->op.ptr, binding->components.items[i].ptr);
}

static void check_imports(validation *self, const char *name, oa_str_list imported)
{
    oa_buf found = {.arena = self->arena};
    for (size_t i = 0; i < imported.count; i++)
        for (size_t j = 0; j < OA_COUNT(reaching_functions); j++)
            if (fnmatch(reaching_functions[j], imported.items[i].ptr, 0) == 0)
                oa_buf_printf(&found, "%s%s", found.len > 0 ? ", " : "", imported.items[i].ptr);
    remark(self, self->safety, found.len == 0, "%s calls %s", name,
           found.len > 0 ? oa_buf_str(&found).ptr : "nothing that reaches files, the network or other programs");
}

/* Fails only when the Host cannot compile anything. */
static bool check_source(validation *self, const lab_config_kernel *kernel, oa_error *error)
{
    const char *name = kernel->name.ptr;
    compiled built;
    library_symbols symbols;
    oa_error why;
    if (!folder_check_name(kernel->name, &why) || !compiler_build(&self->compiler, kernel->source, &built, &why) ||
        !compiler_list_symbols(&self->compiler, built.library, &symbols, &why)) {
        remark(self, self->signature, false, "%s: %s", name, why.message);
        remark(self, self->safety, false, "%s could not be examined", name);
        return why.kind == OA_ERROR_INVALID || why.kind == OA_ERROR_TOO_LARGE ||
               oa_fail(error, why.kind, "%s", why.message);
    }
    if (!ops_find(kernel->op))
        remark(self, self->signature, false, "%s is for `%s`, which is no bindable op", name, kernel->op.ptr);
    bool is_kernel = oa_str_list_contains(symbols.exported, OA_STR("conifer_exported_kernel"));
    remark(self, self->signature, is_kernel, "%s compiles, %s CONIFER_KERNEL", name,
           is_kernel ? "and has its" : "but has no");
    check_imports(self, name, symbols.imported);
    return true;
}

static void check_record(validation *self, const lab_config_kernel *kernel)
{
    const lab_parity_record *record = &kernel->parity;
    const char *name = kernel->name.ptr;
    if (!oa_str_equal(record->source_sha256, digest_of(kernel->source, self->arena)))
        remark(self, self->parity, false, "%s has changed since it was compared", name);
    else if (!oa_str_equal(record->weights_sha256, self->config.weights.sha256))
        remark(self, self->parity, false, "%s was compared on other weights", name);
    else if (record->findings.count == 0)
        remark(self, self->parity, false, "%s was never compared", name);
    else
        for (const lab_finding *each = record->findings.items; each < record->findings.items + record->findings.count;
             each++)
            remark(self, self->parity, each->passed && each->calls > 0, "%s: %s", name, each->message.ptr);
}

static bool check_config(validation *self, const host_validate_request *request, oa_error *error)
{
    oa_error why;
    if (!files_read_config(request->envelope_path, self->arena, &self->config, &why)) {
        remark(self, self->signature, false, "%s", why.message);
        remark(self, self->safety, false, "there is no Config to examine");
        remark(self, self->parity, false, "there is no Config to examine");
        return true;
    }
    check_weights(self, request->weights_path);
    for (size_t i = 0; i < self->config.bindings.count; i++)
        check_binding(self, &self->config.bindings.items[i]);
    for (size_t i = 0; i < self->config.kernels.count; i++) {
        if (!check_source(self, &self->config.kernels.items[i], error))
            return false;
        check_record(self, &self->config.kernels.items[i]);
    }
    return true;
}

bool lab_validate(lab_visit visit, const host_validate_request *request, host_validation_report *report,
                  oa_error *error)
{
    *report = (host_validation_report){0};
    for (int kind = HOST_VALIDATION_REPORT_STAGES_ITEM_STAGE_SIGNATURE;
         kind <= HOST_VALIDATION_REPORT_STAGES_ITEM_STAGE_PARITY; kind++)
        OA_APPEND(visit.arena, &report->stages,
                  (stage){.stage = kind, .passed = true, .findings.items = OA_NEW(visit.arena, const oa_json *)});
    stage *stages = report->stages.items;
    validation self = {
        .compiler = {visit.lab->options.sandbox, visit.cancel, visit.arena},
        .arena = visit.arena,
        .signature = &stages[0],
        .safety = &stages[1],
        .parity = &stages[2],
    };
    if (!lab_require_model(visit, error) || !check_config(&self, request, error))
        return false;
    report->passed = self.signature->passed && self.safety->passed && self.parity->passed;
    return true;
}
