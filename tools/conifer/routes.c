#include "control_types.h"
#include "handlers/listeners.h"
#include "handlers/proxy/listener.h"
#include "tools/conifer/verbs.h"

static void add_routes(const oa_mount *mount, oa_arena *arena, control_routes_report *report)
{
    for (size_t i = 0; i < mount->table->route_count; i++) {
        const oa_operation *operation = mount->table->routes[i].operation;
        control_route route = {
            .method = oa_cstr(operation->method),
            .path = oa_str_format(arena, "%s%s", mount->prefix ? mount->prefix : "", operation->path),
            .operation_id = oa_cstr(operation->id),
        };
        OA_APPEND(arena, &report->routes, route);
    }
}

static control_routes_report list_routes(oa_arena *arena)
{
    control_routes_report report = {0};
    size_t mount_count;
    const oa_mount *mounts = listeners_mounts(&mount_count);
    for (size_t i = 0; i < mount_count; i++)
        add_routes(&mounts[i], arena, &report);
    add_routes(&proxy_mount, arena, &report);
    return report;
}

static int print_routes(cli *cli)
{
    if (!cli_parse(cli, NULL))
        return cli->status;
    control_routes_report report = list_routes(cli->arena);
    if (cli->json)
        cli_print_json(cli, &control_routes_report_descriptor, &report);
    for (size_t i = 0; !cli->json && i < report.routes.count; i++) {
        const control_route *route = &report.routes.items[i];
        cli_print("%-6s %-48s %s\n", route->method.ptr, route->path.ptr, route->operation_id.ptr);
    }
    return CLI_OK;
}

const cli_verb routes_verb = {
    .name = "routes", .summary = "List the routes that a Host and its proxy serve", .run = print_routes};
