/* The folder of Ensembles. Each change is one atomic step of the file system, so the store needs no lock. */
#include "engine/workflow/ensemble/store.h"

#include "engine/base/durable.h"
#include "engine/base/folder.h"
#include "engine/base/toml.h"
#include "engine/workflow/ensemble/outline.h"
#include "oa/file.h"

#define SUFFIX ".toml"
#define FILE_MODE 0600

struct ensembles {
    oa_arena arena; /* holds the store itself */
    const char *folder;
};

ensembles *ensembles_open(const char *home, oa_error *error)
{
    oa_arena arena = {0};
    ensembles *store = OA_NEW(&arena, ensembles);
    store->folder = oa_str_format(&arena, "%s/ensembles", home).ptr;
    store->arena = arena;
    if (durable_make_folder(store->folder, error))
        return store;
    ensembles_close(store);
    return NULL;
}

void ensembles_close(ensembles *store)
{
    if (!store)
        return;
    oa_arena arena = store->arena;
    oa_arena_free(&arena);
}

static const char *path_of(const ensembles *store, oa_str name, oa_arena *arena)
{
    return oa_str_format(arena, "%s/%.*s" SUFFIX, store->folder, OA_STR_ARG(name)).ptr;
}

static bool fail_not_found(oa_str name, oa_error *error)
{
    return oa_fail(error, OA_ERROR_NOT_FOUND, "there is no workflow \"%.*s\"",
                   OA_STR_ARG(oa_utf8_truncate(name, FOLDER_MAX_NAME)));
}

bool ensembles_read(ensembles *store, oa_str name, oa_arena *arena, oa_str *source, oa_error *error)
{
    if (!folder_check_name(name, error))
        return fail_not_found(name, error);
    if (oa_file_read(path_of(store, name, arena), TOML_MAX_BYTES, arena, source, error))
        return true;
    if (error->kind == OA_ERROR_NOT_FOUND)
        return fail_not_found(name, error);
    error->kind = OA_ERROR_CONFLICT;
    return false;
}

bool ensembles_load(ensembles *store, oa_str name, oa_arena *arena, ensemble *out, oa_error *error)
{
    out->source = (oa_str){0};
    oa_str source;
    if (!ensembles_read(store, name, arena, &source, error))
        return false;
    return ensemble_parse_as(source, name, arena, out, error) ||
           oa_fail(error, OA_ERROR_CONFLICT, "ensembles/%.*s" SUFFIX ", %s", OA_STR_ARG(name), error->message);
}

bool ensembles_find(ensembles *store, oa_str name, oa_arena *arena, host_ensemble *found, oa_error *error)
{
    ensemble flow;
    oa_error fault;
    if (ensembles_load(store, name, arena, &flow, &fault))
        *found = ensemble_describe(&flow, arena);
    else if (fault.kind == OA_ERROR_CONFLICT)
        *found = ensemble_describe_broken(name, flow.source, &fault, arena);
    else
        return fail_not_found(name, error);
    return true;
}

bool ensembles_list(ensembles *store, oa_arena *arena, host_ensemble_list *all, oa_error *error)
{
    *all = (host_ensemble_list){0};
    oa_str_list names;
    if (!folder_list(store->folder, SUFFIX, arena, &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        host_ensemble found;
        oa_error fault;
        if (!folder_check_name(names.items[i], &fault))
            OA_APPEND(arena, all, ensemble_describe_broken(names.items[i], (oa_str){0}, &fault, arena));
        else if (ensembles_find(store, names.items[i], arena, &found, &fault))
            OA_APPEND(arena, all, found);
    }
    return true;
}

bool ensembles_create(ensembles *store, const ensemble *flow, oa_arena *arena, oa_error *error)
{
    oa_str name = flow->header.name;
    if (!durable_make_folder(store->folder, error))
        return false;
    if (durable_create(path_of(store, name, arena), flow->source, FILE_MODE, error))
        return true;
    if (error->kind == OA_ERROR_CONFLICT)
        oa_error_set(error, OA_ERROR_CONFLICT, "the workflow \"%.*s\" already exists", OA_STR_ARG(name));
    return false;
}

bool ensembles_put(ensembles *store, const ensemble *flow, oa_arena *arena, oa_error *error)
{
    return durable_make_folder(store->folder, error) &&
           durable_replace(path_of(store, flow->header.name, arena), flow->source, FILE_MODE, error);
}

bool ensembles_delete(ensembles *store, oa_str name, oa_arena *arena, oa_error *error)
{
    if (!folder_check_name(name, error))
        return fail_not_found(name, error);
    if (durable_remove(path_of(store, name, arena), error))
        return true;
    return error->kind == OA_ERROR_NOT_FOUND ? fail_not_found(name, error) : false;
}
