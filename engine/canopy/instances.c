#include "engine/canopy/instances.h"

#include "engine/base/durable.h"
#include "engine/text/text.h"
#include "oa/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define LARGEST_FILE ((size_t)4 << 20)

static const char *path_in(const char *home, oa_arena *arena)
{
    return oa_str_format(arena, "%s/canopy.json", home).ptr;
}

static canopy_instance *named(const canopy_registry *registry, oa_str name)
{
    for (size_t i = 0; i < registry->instances.count; i++)
        if (oa_str_equal(registry->instances.items[i].name, name))
            return &registry->instances.items[i];
    return NULL;
}

static bool check_names(const canopy_registry *registry, oa_error *error)
{
    for (size_t i = 0; i < registry->instances.count; i++) {
        const canopy_instance *instance = &registry->instances.items[i];
        if (named(registry, instance->name) != instance)
            return oa_fail(error, OA_ERROR_INVALID, "two instances are named %s", instance->name.ptr);
    }
    return true;
}

bool instances_read(const char *home, oa_arena *arena, canopy_registry *registry, oa_error *error)
{
    const char *path = path_in(home, arena);
    oa_str text;
    oa_error fault;
    *registry = (canopy_registry){0};
    if (!oa_file_read(path, LARGEST_FILE, arena, &text, &fault))
        return fault.kind == OA_ERROR_NOT_FOUND || oa_fail(error, OA_ERROR_INTERNAL, "%s", fault.message);
    return (canopy_registry_decode(text, arena, registry, &fault) && check_names(registry, &fault)) ||
           oa_fail(error, OA_ERROR_INTERNAL, "%s: %s", path, fault.message);
}

canopy_instance *instances_find(const canopy_registry *registry, oa_str name, oa_error *error)
{
    canopy_instance *found = named(registry, name);
    if (found)
        return found;
    oa_arena arena = {0};
    oa_str_list names = {0};
    for (size_t i = 0; i < registry->instances.count; i++)
        OA_APPEND(&arena, &names, registry->instances.items[i].name);
    oa_str nearest = text_nearest(name, names);
    oa_str hint =
        nearest.ptr ? oa_str_format(&arena, "did you mean %s?", nearest.ptr) : OA_STR("`conifer canopy add` makes one");
    oa_error_set(error, OA_ERROR_NOT_FOUND, "there is no instance `%.*s`; %s", OA_STR_ARG(oa_utf8_truncate(name, 100)),
                 hint.ptr);
    oa_arena_free(&arena);
    return NULL;
}

static bool store(const char *home, const canopy_registry *registry, oa_arena *arena, oa_error *error)
{
    const oa_json *value = canopy_registry_to_json(registry, arena);
    oa_buf text = {.arena = arena};
    oa_json_write_indented(&text, value);
    oa_buf_putc(&text, '\n');
    return oa_validate(&canopy_registry_descriptor, value, arena, error) &&
           durable_replace(path_in(home, arena), oa_buf_str(&text), 0600, error);
}

/* Until it is closed, no other command changes the registry. */
static int lock_registry(const char *home, oa_arena *arena, oa_error *error)
{
    const char *path = oa_str_format(arena, "%s/canopy.lock", home).ptr;
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock >= 0 && flock(lock, LOCK_EX) == 0)
        return lock;
    oa_error_set_errno(error, "cannot lock %s", path);
    if (lock >= 0)
        close(lock);
    return -1;
}

static bool put(canopy_registry *registry, const canopy_instance *instance, bool replaces, oa_arena *arena,
                oa_error *error)
{
    canopy_instance *old = named(registry, instance->name);
    if (old && !replaces)
        return oa_fail(error, OA_ERROR_CONFLICT, "there is an instance %s already; --replace replaces it",
                       old->name.ptr);
    *(old ? old : OA_PUSH(arena, &registry->instances)) = *instance;
    return true;
}

bool instances_add(const char *home, const canopy_instance *instance, bool replaces, oa_arena *arena, oa_error *error)
{
    if (!oa_validate(&canopy_instance_descriptor, canopy_instance_to_json(instance, arena), arena, error))
        return false;
    canopy_registry registry;
    int lock = lock_registry(home, arena, error);
    if (lock < 0)
        return false;
    bool added = instances_read(home, arena, &registry, error) && put(&registry, instance, replaces, arena, error) &&
                 store(home, &registry, arena, error);
    close(lock);
    return added;
}

static bool take_out(canopy_registry *registry, oa_str name, oa_error *error)
{
    canopy_instance *gone = instances_find(registry, name, error);
    if (!gone)
        return false;
    const canopy_instance *end = registry->instances.items + --registry->instances.count;
    memmove(gone, gone + 1, (size_t)(end - gone) * sizeof *gone);
    return true;
}

bool instances_remove(const char *home, oa_str name, oa_arena *arena, oa_error *error)
{
    canopy_registry registry;
    int lock = lock_registry(home, arena, error);
    if (lock < 0)
        return false;
    bool removed = instances_read(home, arena, &registry, error) && take_out(&registry, name, error) &&
                   store(home, &registry, arena, error);
    close(lock);
    return removed;
}

proxy_terms instance_terms(const canopy_instance *instance)
{
    const canopy_prices *prices = &instance->prices;
    return (proxy_terms){.upstream = instance->upstream,
                         .credential = instance->credential,
                         .model = instance->model,
                         .prices = {prices->input, prices->output, prices->cache_read, prices->cache_write},
                         .max_output_tokens = instance->max_output_tokens,
                         .rack_id = instance->rack_id};
}

canopy_instance instance_of_terms(const proxy_terms *terms)
{
    const proxy_prices *prices = &terms->prices;
    return (canopy_instance){.upstream = terms->upstream,
                             .credential = terms->credential,
                             .model = terms->model,
                             .prices = {prices->input, prices->output, prices->cache_read, prices->cache_write},
                             .max_output_tokens = terms->max_output_tokens,
                             .rack_id = terms->rack_id};
}
