#include "engine/lab/registry.h"

#include "engine/base/log.h"

#include <stdatomic.h>
#include <stdlib.h>

struct registry {
    worker_overseer overseer;
    _Atomic int64_t serial;

    pthread_mutex_t lock; /* guards the rest */
    lab_state state;
    uint64_t version; /* of the bindings; a new worker has 0 */
    oa_arena arena;
};

static lab_state copy_of(const lab_state *state, oa_arena *arena)
{
    lab_state copy;
    oa_error error;
    if (!lab_state_from_json(lab_state_to_json(state, arena), arena, &copy, &error))
        abort();
    return copy;
}

/* Makes the state own all that it points to, and lets go of what it no longer does. */
static void settle(registry *self)
{
    oa_arena arena = {0};
    self->state = copy_of(&self->state, &arena);
    oa_arena_free(&self->arena);
    self->arena = arena;
}

lab_kernel *state_find_kernel(const lab_state *state, oa_str name, oa_error *error)
{
    for (size_t i = 0; i < state->kernels.count; i++)
        if (oa_str_equal(state->kernels.items[i].report.name, name))
            return &state->kernels.items[i];
    oa_error_set(error, OA_ERROR_NOT_FOUND, "no kernel named `%.*s` is registered", OA_STR_ARG(name));
    return NULL;
}

static lab_placement_list placements_of(const lab_state *state, oa_arena *arena)
{
    lab_placement_list setup = {0};
    for (size_t i = 0; i < state->kernels.count; i++) {
        lab_placement placement = {.code = state->kernels.items[i].code};
        for (size_t j = 0; j < state->bindings.count; j++) {
            const lab_binding *binding = &state->bindings.items[j];
            for (size_t k = 0; oa_str_equal(binding->kernel, placement.code.name) && k < binding->sites.count; k++)
                OA_APPEND(arena, &placement.sites, binding->sites.items[k]);
        }
        if (placement.sites.count > 0)
            OA_APPEND(arena, &setup, placement);
    }
    return setup;
}

static const oa_json *order_since(void *context, uint64_t *version, oa_arena *arena)
{
    registry *self = context;
    const oa_json *body = NULL;
    pthread_mutex_lock(&self->lock);
    if (*version != self->version) {
        lab_order order = {.action = LAB_ORDER_ACTION_APPLY, .setup = placements_of(&self->state, arena)};
        body = lab_order_to_json(&order, arena);
    }
    *version = self->version;
    pthread_mutex_unlock(&self->lock);
    return body;
}

/* Drops the bindings that `is_dropped` picks. */
static void unbind(registry *self, bool (*is_dropped)(const lab_binding *binding, const void *key), const void *key)
{
    lab_binding_list *bindings = &self->state.bindings;
    size_t kept = 0;
    for (size_t i = 0; i < bindings->count; i++)
        if (!is_dropped(&bindings->items[i], key))
            bindings->items[kept++] = bindings->items[i];
    bindings->count = kept;
    self->version++;
}

static bool is_of_kernel(const lab_binding *binding, const void *name)
{
    return oa_str_equal(binding->kernel, *(const oa_str *)name);
}

static bool shares_a_site(const lab_binding *binding, const void *key)
{
    const oa_int_list *sites = key;
    for (size_t i = 0; i < sites->count; i++)
        for (size_t j = 0; j < binding->sites.count; j++)
            if (binding->sites.items[j] == sites->items[i])
                return true;
    return false;
}

static void retire(void *context, const worker_faulted *fault)
{
    registry *self = context;
    log_warning("%s, and the worker goes on without it", fault->message.ptr);
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->state.kernels.count; i++) {
        lab_report *report = &self->state.kernels.items[i].report;
        if (self->state.kernels.items[i].code.serial != fault->serial)
            continue;
        report->bindable = false;
        report->fault = oa_str_copy(&self->arena, fault->message);
        unbind(self, is_of_kernel, &report->name);
    }
    pthread_mutex_unlock(&self->lock);
}

registry *registry_new(void)
{
    registry *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    self->overseer = (worker_overseer){.order_since = order_since, .on_fault = retire, .context = self};
    self->state.mode = LAB_MODE_STRICT;
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

void registry_free(registry *self)
{
    pthread_mutex_destroy(&self->lock);
    oa_arena_free(&self->arena);
    free(self);
}

const worker_overseer *registry_overseer(registry *self)
{
    return &self->overseer;
}

lab_state registry_read(registry *self, oa_arena *arena)
{
    pthread_mutex_lock(&self->lock);
    lab_state copy = copy_of(&self->state, arena);
    pthread_mutex_unlock(&self->lock);
    return copy;
}

int64_t registry_next_serial(registry *self)
{
    return ++self->serial;
}

void registry_set_mode(registry *self, lab_mode mode)
{
    pthread_mutex_lock(&self->lock);
    self->state.mode = mode;
    pthread_mutex_unlock(&self->lock);
}

static bool add(registry *self, const lab_kernel *kernel, oa_error *error)
{
    oa_error unused;
    lab_kernel *place = state_find_kernel(&self->state, kernel->report.name, &unused);
    if (!place && self->state.kernels.count == REGISTRY_MAX_KERNELS)
        return oa_fail(error, OA_ERROR_CONFLICT, "a Host holds at most %d kernels; use one of their names again",
                       REGISTRY_MAX_KERNELS);
    if (!place)
        place = OA_PUSH(&self->arena, &self->state.kernels);
    else if (kernel->report.bindable && oa_str_equal(kernel->report.op, place->report.op))
        self->version++;
    else
        unbind(self, is_of_kernel, &kernel->report.name);
    *place = *kernel;
    settle(self);
    return true;
}

bool registry_add(registry *self, const lab_kernel *kernel, oa_error *error)
{
    pthread_mutex_lock(&self->lock);
    bool added = add(self, kernel, error);
    pthread_mutex_unlock(&self->lock);
    return added;
}

static bool check_bindable(const lab_report *report, oa_str op, oa_error *error)
{
    if (report->fault.ptr)
        return oa_fail(error, OA_ERROR_CONFLICT, "%s; mend it and register it again", report->fault.ptr);
    if (!report->bindable)
        return oa_fail(error, OA_ERROR_CONFLICT,
                       "the kernel %s failed parity under `strict`; mend it, or register it again under `warn`",
                       report->name.ptr);
    return oa_str_equal(report->op, op) ||
           oa_fail(error, OA_ERROR_CONFLICT, "the kernel %s has just been replaced", report->name.ptr);
}

bool registry_bind(registry *self, oa_str name, oa_str op, lab_traced_slot_list slots, oa_error *error)
{
    pthread_mutex_lock(&self->lock);
    const lab_kernel *kernel = state_find_kernel(&self->state, name, error);
    bool bound = kernel && check_bindable(&kernel->report, op, error);
    for (size_t i = 0; bound && i < slots.count; i++) {
        const lab_traced_slot *traced = &slots.items[i];
        unbind(self, shares_a_site, &traced->sites);
        OA_APPEND(&self->arena, &self->state.bindings,
                  (lab_binding){.kernel = name, .slot = traced->slot.id, .sites = traced->sites});
    }
    if (bound)
        settle(self);
    pthread_mutex_unlock(&self->lock);
    return bound;
}

void registry_clear(registry *self)
{
    pthread_mutex_lock(&self->lock);
    self->version += self->state.bindings.count > 0;
    self->state.bindings.count = 0;
    pthread_mutex_unlock(&self->lock);
}
