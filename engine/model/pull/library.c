#include "engine/model/pull/library.h"

#include "engine/base/durable.h"
#include "engine/base/folder.h"
#include "engine/model/pull/catalog.h"
#include "oa/file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define MAX_ORIGIN_BYTES ((size_t)1 << 20)

static const char *path_of(const char *home, oa_str name, const char *suffix, oa_arena *arena)
{
    return oa_str_format(arena, "%s/models/%.*s%s", home, OA_STR_ARG(name), suffix).ptr;
}

static bool list_names(const char *home, oa_arena *arena, oa_str_list *names, oa_error *error)
{
    *names = (oa_str_list){0};
    return folder_list(oa_str_format(arena, "%s/models", home).ptr, ".gguf", arena, names, error);
}

hub_origin model_library_origin(const char *home, oa_str name, oa_arena *arena)
{
    oa_str text;
    hub_origin origin;
    oa_error unknown;
    if (oa_file_read(path_of(home, name, ".json", arena), MAX_ORIGIN_BYTES, arena, &text, &unknown) &&
        hub_origin_decode(text, arena, &origin, &unknown))
        return origin;
    return (hub_origin){0};
}

static hub_model describe(const char *home, oa_str name, oa_arena *arena)
{
    hub_model model = {.name = name, .path = oa_cstr(path_of(home, name, ".gguf", arena))};
    model.source = model_library_origin(home, name, arena).source;
    const catalog_entry *entry = catalog_find(name);
    if (entry)
        model.summary = oa_cstr(entry->summary);
    struct stat status;
    if (stat(model.path.ptr, &status) == 0)
        model.bytes = oa_some_int(status.st_size);
    return model;
}

static oa_str find_name(oa_str_list names, oa_str name)
{
    if (oa_str_list_contains(names, name))
        return name;
    for (size_t i = 0; i < names.count; i++) {
        if (oa_str_is_nocase(name, names.items[i].ptr))
            return names.items[i];
    }
    return (oa_str){0};
}

bool model_library_find(const char *home, oa_str name, oa_arena *arena, hub_model *model, oa_error *error)
{
    oa_str_list names;
    if (!list_names(home, arena, &names, error))
        return false;
    oa_str found = find_name(names, name);
    if (!found.ptr && catalog_find(name))
        return oa_fail(error, OA_ERROR_NOT_FOUND, "the model %.*s is not here yet; run `conifer pull %.*s`",
                       OA_STR_ARG(name), OA_STR_ARG(name));
    if (!found.ptr)
        return oa_fail(error, OA_ERROR_NOT_FOUND,
                       "\"%.*s\" is neither a file nor a model's name; `conifer pull --list` shows the models",
                       OA_STR_ARG(name));
    *model = describe(home, found, arena);
    return true;
}

bool model_library_resolve(const char *home, const char *file_or_name, oa_arena *arena, const char **path,
                           oa_error *error)
{
    struct stat status;
    hub_model model = {.path = oa_cstr(file_or_name)};
    bool is_file = stat(file_or_name, &status) == 0 && !S_ISDIR(status.st_mode);
    if (!is_file && !model_library_find(home, oa_cstr(file_or_name), arena, &model, error))
        return false;
    char absolute[PATH_MAX];
    if (!realpath(model.path.ptr, absolute))
        return oa_fail_errno(error, "cannot open %s", model.path.ptr);
    *path = oa_str_copy(arena, oa_cstr(absolute)).ptr;
    return true;
}

bool model_library_list(const char *home, oa_arena *arena, hub_library *library, oa_error *error)
{
    oa_str_list names;
    if (!list_names(home, arena, &names, error))
        return false;
    *library = (hub_library){0};
    for (size_t i = 0; i < names.count; i++)
        OA_APPEND(arena, &library->models, describe(home, names.items[i], arena));
    for (const catalog_entry *entry = catalog; entry->name; entry++) {
        hub_model model = {.name = oa_cstr(entry->name), .source = oa_cstr(entry->source)};
        model.summary = oa_cstr(entry->summary);
        if (!find_name(names, model.name).ptr)
            OA_APPEND(arena, &library->models, model);
    }
    return true;
}

/* The origin goes last, so that a crash never leaves one that vouches for an older file. Its sync covers the move. */
bool model_library_add(const char *home, oa_str name, const char *file, const hub_origin *origin, oa_arena *arena,
                       oa_error *error)
{
    const char *path = path_of(home, name, ".gguf", arena);
    if (rename(file, path) != 0)
        return oa_fail_errno(error, "cannot create %s", path);
    return durable_replace(path_of(home, name, ".json", arena), hub_origin_encode(origin, arena), 0644, error);
}
