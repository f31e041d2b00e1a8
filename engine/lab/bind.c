/* From the names in a request to the slots that a kernel is bound to. */
#include "engine/lab/internal.h"
#include "engine/lab/ops.h"

typedef struct selection {
    const lab_report *kernel;
    const lab_trace *trace;
    lab_traced_slot_list candidates; /* the slots of the kernel's op */
    bool *chosen;                    /* in step with those */
    oa_arena *arena;
} selection;

static bool refuse_component(const selection *self, oa_str component, oa_error *error)
{
    bool is_known = ops_find(component) != NULL;
    for (size_t i = 0; i < self->trace->slots.count; i++)
        is_known |= oa_str_equal(self->trace->slots.items[i].slot.id, component);
    if (is_known)
        return oa_fail(error, OA_ERROR_INVALID, "the kernel %s computes %s, so it cannot be bound to %s",
                       self->kernel->name.ptr, self->kernel->op.ptr, component.ptr);
    return oa_fail(error, OA_ERROR_INVALID, "`%s` is neither an op nor a slot; `conifer lab graph` lists them",
                   component.ptr);
}

static bool choose_component(selection *self, oa_str component, oa_error *error)
{
    bool is_op = oa_str_equal(component, self->kernel->op), found = false;
    for (size_t i = 0; i < self->candidates.count; i++)
        if (is_op || oa_str_equal(component, self->candidates.items[i].slot.id))
            found = self->chosen[i] = true;
    return found || refuse_component(self, component, error);
}

static oa_str joined(oa_str_list members, oa_arena *arena)
{
    oa_buf text = {.arena = arena};
    for (size_t i = 0; i < members.count; i++)
        oa_buf_printf(&text, "%s%s", i > 0 ? "+" : "", members.items[i].ptr);
    return oa_buf_str(&text);
}

/* Members are the nodes of one span, or the ops of every such span. */
static bool choose_span(selection *self, oa_str_list members, oa_error *error)
{
    oa_str wanted = joined(members, self->arena);
    bool found = false;
    for (size_t i = 0; members.count > 1 && i < self->candidates.count; i++) {
        const lab_slot *slot = &self->candidates.items[i].slot;
        if (oa_str_equal(wanted, slot->op) || oa_str_equal(wanted, joined(slot->members, self->arena)))
            found = self->chosen[i] = true;
    }
    return found || oa_fail(error, OA_ERROR_INVALID,
                            "`%s` is no span of %s, which the kernel %s computes; the graph lists the spans",
                            wanted.ptr, self->kernel->op.ptr, self->kernel->name.ptr);
}

static bool choose(selection *self, const host_bind_request *request, oa_error *error)
{
    if (request->components.count == 0 && request->span.count == 0) {
        if (request->components.items || request->span.items)
            return oa_fail(error, OA_ERROR_INVALID, "name a component or a span, or leave both out to bind every slot");
        return choose_component(self, self->kernel->op, error);
    }
    for (size_t i = 0; i < request->components.count; i++)
        if (!choose_component(self, request->components.items[i], error))
            return false;
    return request->span.count == 0 || choose_span(self, request->span, error);
}

bool lab_bind(lab_visit visit, const host_bind_request *request, oa_error *error)
{
    const lab_trace *trace = lab_trace_model(visit, error);
    lab_state state = registry_read(visit.lab->options.registry, visit.arena);
    const lab_kernel *kernel = trace ? state_find_kernel(&state, request->kernel, error) : NULL;
    if (!kernel)
        return false;
    selection self = {.kernel = &kernel->report, .trace = trace, .arena = visit.arena};
    self.candidates = ops_slots(trace, kernel->report.op, visit.arena);
    self.chosen = OA_NEW_ARRAY(visit.arena, bool, self.candidates.count);
    if (!choose(&self, request, error))
        return false;
    lab_traced_slot_list slots = {0};
    for (size_t i = 0; i < self.candidates.count; i++)
        if (self.chosen[i])
            OA_APPEND(visit.arena, &slots, self.candidates.items[i]);
    return registry_bind(visit.lab->options.registry, request->kernel, kernel->report.op, slots, error);
}

bool lab_clear(lab_visit visit, oa_error *error)
{
    if (!lab_require_model(visit, error))
        return false;
    registry_clear(visit.lab->options.registry);
    return true;
}
