/* Routing and binding. The input is "METHOD TARGET", lines of "Name:value", an empty line, and the body. */
#include "codegen/runtime/server/input.h"
#include "handlers/listeners.h"
#include "tests/fuzz/fuzz.h"

static oa_router routers[LISTENER_COUNT];

void fuzz_open(oa_arena *arena)
{
    size_t count;
    const oa_mount *mounts = listeners_mounts(&count);
    for (size_t listener = 0; listener < LISTENER_COUNT; listener++) {
        routers[listener].arena = arena;
        for (const oa_mount *mount = mounts; mount < mounts + count; mount++) {
            bool is_here = !mount->listeners || mount->listeners & 1U << listener;
            for (size_t i = 0; is_here && i < mount->table->route_count; i++) {
                oa_error error;
                fuzz_require(oa_router_add(&routers[listener], "", mount->table->routes[i].operation, NULL, &error),
                             error.message);
            }
        }
    }
}

bool fuzz_one(oa_str input, oa_arena *arena)
{
    oa_str method, target, path;
    if (!oa_str_split(&input, ' ', &method) || !oa_str_split(&input, '\n', &target) ||
        !oa_str_split(&target, '?', &path))
        return false;
    oa_input request = {.arena = arena, .query = oa_query_parse(target, arena)};
    for (oa_str line, name; oa_str_split(&input, '\n', &line) && line.len && oa_str_split(&line, ':', &name);)
        OA_APPEND(arena, &request.headers,
                  (oa_pair){.name = oa_str_copy(arena, name), .value = oa_str_copy(arena, oa_str_trim(line))});
    request.body = input;

    for (size_t listener = 0; listener < LISTENER_COUNT; listener++) {
        oa_match match = oa_router_match(&routers[listener], oa_str_copy(arena, method).ptr, path, arena);
        if (!match.operation)
            continue;
        oa_error error;
        request.path_values = match.values;
        if (oa_input_check_media(&request, match.operation, &error) &&
            oa_input_bind(&request, match.operation, true, &error))
            return true;
        fuzz_require(error.message[0] && error.kind != OA_ERROR_INTERNAL, "a refusal blames the request");
    }
    return false;
}
