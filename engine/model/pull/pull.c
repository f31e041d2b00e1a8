#include "engine/model/pull/pull.h"

#include "engine/base/folder.h"
#include "engine/model/pull/catalog.h"
#include "engine/model/pull/convert.h"
#include "engine/model/pull/download.h"
#include "engine/model/pull/selection.h"
#include "engine/model/pull/staging.h"

#define STAGED_MODEL "model.gguf"

typedef struct pull {
    const char *home;
    oa_arena *arena;
    oa_str name;
    hub hub;
    selection files;
    hub_origin origin;
    staging staging;
} pull;

static const char *staged(const pull *self, const char *name)
{
    return oa_str_format(self->arena, "%s/%s", self->staging.path, name).ptr;
}

static bool download_all(pull *self, hub_file_list files, oa_str_list *names, oa_error *error)
{
    for (size_t i = 0; i < files.count; i++) {
        if (!download_file(&self->hub, &files.items[i], staged(self, files.items[i].path.ptr), error))
            return false;
        OA_APPEND(self->arena, names, files.items[i].path);
    }
    return true;
}

static bool stage_checkpoint(pull *self, oa_error *error)
{
    oa_str_list settings = {0}, shards = {0};
    if (!download_all(self, self->files.settings, &settings, error))
        return false;
    conversion *plan = convert_plan(self->staging.path, self->name.ptr, self->files.recipe, self->arena, error);
    return plan && download_all(self, self->files.weights, &shards, error) &&
           convert_write(plan, shards, staged(self, STAGED_MODEL), self->hub.progress, error);
}

static bool stage(pull *self, oa_error *error)
{
    bool converts = self->files.recipe != NULL;
    int64_t bytes = 0;
    for (size_t i = 0; i < self->files.weights.count && bytes < INT64_MAX / 4; i++)
        bytes += self->files.weights.items[i].size;
    /* 16-bit weights shrink to a little over half, or less. */
    if (!staging_check_room(&self->staging, converts ? bytes + bytes / 5 * 3 : bytes, self->arena, error))
        return false;
    return converts ? stage_checkpoint(self, error)
                    : download_file(&self->hub, self->files.weights.items, staged(self, STAGED_MODEL), error);
}

static bool install(pull *self, oa_error *error)
{
    if (!staging_open(&self->staging, self->home, self->name, self->arena, error))
        return false;
    bool installed = stage(self, error) && model_library_add(self->home, self->name, staged(self, STAGED_MODEL),
                                                             &self->origin, self->arena, error);
    staging_close(&self->staging, !installed, self->arena);
    return installed;
}

static hub_origin origin_of(const selection *files, oa_arena *arena)
{
    hub_origin origin = {.source = files->source};
    if (files->recipe && files->recipe != recipe_default())
        origin.converted_to = oa_cstr(files->recipe->name);
    for (size_t i = 0; i < files->settings.count; i++)
        OA_APPEND(arena, &origin.checksums, files->settings.items[i].checksum);
    for (size_t i = 0; i < files->weights.count; i++)
        OA_APPEND(arena, &origin.checksums, files->weights.items[i].checksum);
    return origin;
}

static bool same_checksums(oa_str_list a, oa_str_list b)
{
    bool same = a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++)
        same = oa_str_equal(a.items[i], b.items[i]);
    return same;
}

static bool install_unless_current(pull *self, oa_error *error)
{
    hub_model present;
    if (!model_library_find(self->home, self->name, self->arena, &present, error))
        return error->kind == OA_ERROR_NOT_FOUND && install(self, error);
    self->name = present.name;
    hub_origin stored = model_library_origin(self->home, self->name, self->arena);
    if (same_checksums(stored.checksums, self->origin.checksums) &&
        oa_str_equal(stored.converted_to, self->origin.converted_to))
        return true;
    if (!oa_str_is_nocase(stored.source, self->origin.source.ptr))
        return oa_fail(error, OA_ERROR_CONFLICT, "%s came from elsewhere; remove it, or choose a name with --as",
                       present.path.ptr);
    return install(self, error);
}

static bool pull_from_hub(pull *self, model_reference reference, oa_error *error)
{
    hub_file_list files;
    if (!hub_list(&self->hub, reference.repository, &files, error) ||
        !selection_make(reference, files, self->arena, &self->files, error))
        return false;
    self->origin = origin_of(&self->files, self->arena);
    if (!self->name.ptr)
        self->name = self->files.name;
    if (!folder_check_name(self->name, error))
        return oa_fail_context(error, "choose a name with --as");
    return install_unless_current(self, error);
}

static bool pull_source(pull *self, oa_str source, pull_progress progress, oa_error *error)
{
    model_reference reference;
    if (!reference_parse(source, self->arena, &reference, error) || !hub_open(&self->hub, progress, self->arena, error))
        return false;
    bool pulled = pull_from_hub(self, reference, error);
    hub_close(&self->hub);
    return pulled;
}

/* NAME:TYPE is another size from the repository of the catalog's NAME. Anything else comes back as it is. */
static oa_str expand_catalog_size(oa_str wanted, oa_arena *arena)
{
    oa_str type = wanted, name = {0}, repository;
    oa_str_split(&type, ':', &name);
    const catalog_entry *entry = type.len > 0 ? catalog_find(name) : NULL;
    if (!entry)
        return oa_str_copy(arena, wanted);
    oa_str source = oa_cstr(entry->source);
    oa_str_split(&source, ':', &repository);
    return oa_str_format(arena, "%.*s:%.*s", OA_STR_ARG(repository), OA_STR_ARG(type));
}

bool model_pull(const pull_request *request, oa_arena *arena, hub_model *model, oa_error *error)
{
    pull self = {.home = request->home, .arena = arena, .name = oa_str_copy(arena, request->name)};
    oa_str source = expand_catalog_size(oa_str_trim(request->wanted), arena);
    const catalog_entry *entry = catalog_find(source);
    if (!self.name.ptr && model_library_find(self.home, source, arena, model, error))
        return true;
    if (!entry && !strchr(source.ptr, '/'))
        return oa_fail(error, OA_ERROR_NOT_FOUND,
                       "the catalog has no model \"%s\"; see `conifer pull --list`, or give OWNER/REPO", source.ptr);
    if (entry && !self.name.ptr)
        self.name = oa_cstr(entry->name);
    if (!pull_source(&self, entry ? oa_cstr(entry->source) : source, request->progress, error))
        return oa_fail_context(error, "cannot pull %s", source.ptr);
    return model_library_find(self.home, self.name, arena, model, error);
}
