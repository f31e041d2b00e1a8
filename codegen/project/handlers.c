/* Operations against handlers and the list of unbuilt ones, in both directions. */
#include "codegen/project/project.h"

static const project_handler *handler_of(const project *self, const api_operation *operation)
{
    return table_get(&self->handlers_by_name, NULL, oa_cstr(operation->c_name));
}

bool handlers_lack(const project *self, const project_contract *contract, const api_operation *operation)
{
    return project_serves(contract, operation) && !handler_of(self, operation);
}

static void check_unbuilt(const project *self, const listing_entry *entry)
{
    const char *id = sources_quote(self->sources, entry->words.items[0]);
    bool is_known = false;
    for (size_t i = 0; i < self->contracts.count; i++) {
        const api_operation *operation =
            api_find_operation(self->contracts.items[i].emitter.api, entry->words.items[0]);
        const project_handler *handler = operation ? handler_of(self, operation) : NULL;
        is_known |= operation != NULL;
        if (handler)
            sources_error_at(self->sources, entry->at, "%s has a handler, at %s:%u; delete this line to mount it", id,
                             handler->at.file->path, handler->at.line);
    }
    if (!is_known)
        sources_error_at(self->sources, entry->at, "no contract has the operation %s; correct this line, or delete it",
                         id);
}

static void check_handler(const project *self, const project_handler *handler, const table *wanted)
{
    const project_handler *first = table_get(&self->handlers_by_name, NULL, oa_cstr(handler->name));
    if (!table_get(wanted, NULL, oa_cstr(handler->name)))
        sources_error_at(self->sources, handler->at,
                         "%s() handles no operation of any contract; add its operation, or delete it", handler->name);
    else if (first != handler)
        sources_error_at(self->sources, handler->at, "%s() is also defined at %s:%u; delete one of the two",
                         handler->name, first->at.file->path, first->at.line);
    else if (handler->is_skeleton)
        sources_warn_at(self->sources, handler->at, "%s() is still a skeleton, which answers 501", handler->name);
}

void handlers_check(const project *self)
{
    table wanted = {.arena = self->arena};
    for (size_t i = 0; i < self->contracts.count; i++) {
        const project_contract *contract = &self->contracts.items[i];
        for (size_t j = 0; j < contract->emitter.api->operations.count; j++) {
            const api_operation *operation = &contract->emitter.api->operations.items[j];
            table_add(&wanted, NULL, oa_cstr(operation->c_name), operation);
            if (handlers_lack(self, contract, operation))
                sources_error(self->sources, operation->node,
                              "%s has no handler; define %s(), as `conifer-codegen bump` will, or list it in %s",
                              sources_quote(self->sources, operation->id), operation->c_name, PROJECT_UNBUILT);
        }
    }
    for (size_t i = 0; i < self->handlers.count; i++)
        check_handler(self, self->handlers.items[i], &wanted);
    for (size_t i = 0; i < self->unbuilt.count; i++)
        check_unbuilt(self, &self->unbuilt.items[i]);
}
