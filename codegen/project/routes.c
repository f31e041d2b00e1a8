/* The routes that a server says it mounts against its contracts' operations, in both directions. */
#include "codegen/project/project.h"

static oa_json_array facade_routes(const api *contract)
{
    return oa_json_items(oa_json_get(contract->root, "x-facade-routes"));
}

/* A contract leaves out its facade routes, and everything beneath the paths that it excludes. */
static bool is_left_out(const api *contract, oa_str path)
{
    oa_json_array facades = facade_routes(contract);
    for (size_t i = 0; i < facades.count; i++)
        if (oa_str_equal(oa_json_string(&facades.items[i]), path))
            return true;
    oa_json_array roots = oa_json_items(oa_json_get(oa_json_get(contract->root, "x-generated-client"), "excludes"));
    for (size_t i = 0; i < roots.count; i++) {
        oa_str root = oa_json_string(&roots.items[i]);
        if (root.ptr && oa_str_starts_with(path, root.ptr) && (path.len == root.len || path.ptr[root.len] == '/'))
            return true;
    }
    return false;
}

/* Adds the route's path to `seen`, and its operation if it has one. */
static void check_route(const project *self, const listing_entry *route, table *seen)
{
    if (route->words.count < 2) {
        sources_error_at(self->sources, route->at, "write a route as its method, and then its path");
        return;
    }
    oa_str method = route->words.items[0];
    oa_str path = route->words.items[1];
    const char *name = sources_quote(self->sources, oa_str_format(self->arena, "%s %s", method.ptr, path.ptr));
    table_add(seen, NULL, path, route);
    bool is_declared = false;
    for (size_t i = 0; i < self->contracts.count; i++) {
        const project_contract *contract = &self->contracts.items[i];
        const api_operation *operation = api_find_route(contract->emitter.api, method.ptr, path);
        is_declared |= operation || is_left_out(contract->emitter.api, path);
        if (operation && project_serves(contract, operation))
            table_add(seen, operation, (oa_str){0}, route);
        else if (operation)
            sources_error(self->sources, operation->node, "%s is mounted, but %s lists it; delete it there", name,
                          PROJECT_UNBUILT);
    }
    if (!is_declared)
        sources_error_at(self->sources, route->at, "%s is mounted, but is in no contract; declare it, or unmount it",
                         name);
}

static void check_contract(const project *self, const project_contract *contract, const table *seen)
{
    const api *declared = contract->emitter.api;
    for (size_t i = 0; i < declared->operations.count; i++) {
        const api_operation *operation = &declared->operations.items[i];
        if (project_serves(contract, operation) && !table_get(seen, operation, (oa_str){0}))
            sources_error(self->sources, operation->node,
                          "%s is not mounted; rebuild the server, with %s_routes mounted",
                          sources_quote(self->sources, operation->id), declared->prefix);
    }
    oa_json_array facades = facade_routes(declared);
    for (size_t i = 0; i < facades.count; i++)
        if (!table_get(seen, NULL, oa_json_string(&facades.items[i])))
            sources_error(self->sources, &facades.items[i], "the facade route %s is not mounted; serve it",
                          sources_quote(self->sources, oa_json_string(&facades.items[i])));
}

void routes_check(const project *self, listing mounted)
{
    table seen = {.arena = self->arena};
    for (size_t i = 0; i < mounted.count; i++)
        check_route(self, &mounted.items[i], &seen);
    for (size_t i = 0; i < self->contracts.count; i++)
        check_contract(self, &self->contracts.items[i], &seen);
}
