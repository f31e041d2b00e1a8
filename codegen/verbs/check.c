#include "codegen/project/project.h"
#include "codegen/verbs/verbs.h"

#include <stdio.h>

static void check_lock(const project *self, project_contract *contract)
{
    size_t errors_before = self->sources->error_count;
    if (lock_review(self, contract) && self->sources->error_count == errors_before)
        sources_error(self->sources, oa_json_get(contract->emitter.api->root, "info"),
                      "%s does not hold this version; accept it with `conifer-codegen bump`",
                      lock_path(self, contract));
}

static void print_summary(const project *self, bool has_routes)
{
    size_t cases = 0;
    for (size_t i = 0; i < self->contracts.count; i++) {
        const fixtures *own = &self->contracts.items[i].emitter.fixtures;
        cases += own->values.count + own->exchanges.count;
    }
    printf("Contracts: %zu. Fixtures: %zu. Handlers: %zu, and %zu unbuilt. They agree, and so %s.\n",
           self->contracts.count, cases, self->handlers.count, self->unbuilt.count,
           has_routes ? "do the mounted routes and generated/" : "does generated/");
}

static verdict check(const invocation *call, project *self)
{
    /* A contract's own warnings are for `generate` to give. */
    call->sources->quiet = true;
    listing mounted = {0};
    if (!project_load(self, call->sources, call->project) ||
        (call->routes && !listing_read(call->sources, call->routes, &mounted)))
        return VERDICT_UNUSABLE;
    for (size_t i = 0; i < self->contracts.count; i++)
        if (self->contracts.items[i].is_locked)
            check_lock(self, &self->contracts.items[i]);

    call->sources->quiet = false;
    fixtures_check(self);
    handlers_check(self);
    if (call->routes)
        routes_check(self, mounted);
    outputs_check(self);
    if (call->sources->error_count > 0)
        return VERDICT_NO;
    print_summary(self, call->routes != NULL);
    return VERDICT_YES;
}

verdict verb_check(const invocation *call)
{
    project self;
    verdict result = check(call, &self);
    project_release(&self);
    return result;
}
