#include "engine/model/pull/selection.h"

#include "engine/base/folder.h"
#include "engine/model/pull/checkpoint.h"

#include <ctype.h>

#define SUFFIX ".gguf"
#define SUFFIX_LENGTH (sizeof SUFFIX - 1)
#define MAX_NAMED_FILES 8

/* Taken in this order when the user names no file. docs/pull.md says why. */
static const char *const preferred_types[] = {"Q8_0", "Q4_K_M", "Q4_0"};

static bool skip_prefix(oa_str *text, const char *prefix)
{
    bool found = oa_str_starts_with(*text, prefix);
    if (found)
        *text = oa_str_slice(*text, strlen(prefix), text->len);
    return found;
}

static oa_str without_site(oa_str text)
{
    oa_str rest = text, page;
    skip_prefix(&rest, "https://");
    if (!skip_prefix(&rest, "huggingface.co/") && !skip_prefix(&rest, "hf.co/"))
        return text;
    oa_str_split(&rest, '?', &page);
    return page;
}

/* What may follow the repository's name in the address of a page. */
static bool read_page_path(oa_str path, model_reference *reference)
{
    if (skip_prefix(&path, "blob/main/") || skip_prefix(&path, "resolve/main/"))
        reference->file = path;
    else if (path.len > 0 && !oa_str_is(path, "tree/main"))
        return false;
    return true;
}

bool reference_parse(oa_str text, oa_arena *arena, model_reference *reference, oa_error *error)
{
    oa_str path, owner = {0}, name = {0};
    reference->file = without_site(oa_str_trim(text));
    if (oa_str_split(&reference->file, ':', &path) && oa_str_split(&path, '/', &owner))
        oa_str_split(&path, '/', &name);
    if (!folder_check_name(owner, error) || !folder_check_name(name, error) || !read_page_path(path, reference))
        return oa_fail(error, OA_ERROR_INVALID, "it is not of the form OWNER/REPO or OWNER/REPO:FILE");
    reference->repository = oa_str_format(arena, "%.*s/%.*s", OA_STR_ARG(owner), OA_STR_ARG(name));
    reference->file = reference->file.len ? oa_str_copy(arena, reference->file) : (oa_str){0};
    return true;
}

static oa_str stem(const hub_file *file)
{
    oa_str name = oa_cstr(basename(file->path.ptr));
    return oa_str_slice(name, 0, name.len - SUFFIX_LENGTH);
}

/* An "mmproj" file is a vision model's projector. */
static bool is_model(const hub_file *file)
{
    return oa_str_ends_with(file->path, SUFFIX) && !strcasestr(file->path.ptr, "mmproj");
}

/* As in NAME-00001-of-00003.gguf. */
static bool is_part(const hub_file *file)
{
    oa_str name = stem(file);
    size_t tail = strlen("-of-00003");
    return name.len > tail && oa_str_starts_with(oa_str_slice(name, name.len - tail, name.len), "-of-000");
}

static bool ends_with_type(oa_str name, oa_str type)
{
    return name.len > type.len && !isalnum((unsigned char)name.ptr[name.len - type.len - 1]) &&
           strncasecmp(name.ptr + name.len - type.len, type.ptr, type.len) == 0;
}

/* The file with this path, or else the only whole one with this name or weight type. */
static const hub_file *find_model(hub_file_list models, oa_str wanted)
{
    const hub_file *found = NULL;
    size_t count = 0;
    for (const hub_file *file = models.items; file && file < models.items + models.count; file++) {
        if (oa_str_equal(file->path, wanted))
            return file;
        if (oa_str_is_nocase(wanted, basename(file->path.ptr)) || oa_str_is_nocase(stem(file), wanted.ptr) ||
            ends_with_type(stem(file), wanted)) {
            found = file;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

static const hub_file *choose_model(hub_file_list models, oa_str wanted)
{
    if (wanted.ptr)
        return find_model(models, wanted);
    const hub_file *found = models.count == 1 ? models.items : NULL;
    for (size_t i = 0; !found && i < OA_COUNT(preferred_types); i++)
        found = find_model(models, oa_cstr(preferred_types[i]));
    return found;
}

static bool fail_to_choose(hub_file_list models, oa_arena *arena, oa_error *error)
{
    oa_buf names = {.arena = arena};
    for (size_t i = 0; i < models.count && i < MAX_NAMED_FILES; i++)
        oa_buf_printf(&names, "%s%s", i ? ", " : "", models.items[i].path.ptr);
    return oa_fail(error, OA_ERROR_NOT_FOUND, "name one of its %zu GGUF files after a colon: %s%s", models.count,
                   oa_buf_str(&names).ptr, models.count > MAX_NAMED_FILES ? ", ..." : "");
}

static bool select_gguf(model_reference reference, hub_file_list models, oa_arena *arena, selection *out,
                        oa_error *error)
{
    const hub_file *file = choose_model(models, reference.file);
    if (!file)
        return fail_to_choose(models, arena, error);
    if (is_part(file))
        return oa_fail(error, OA_ERROR_INVALID, "%s is one part of a split model; choose a model in one file",
                       file->path.ptr);
    out->name = oa_str_copy(arena, stem(file));
    out->source = oa_str_format(arena, "%s:%s", reference.repository.ptr, file->path.ptr);
    OA_APPEND(arena, &out->weights, *file);
    return true;
}

static bool select_checkpoint(model_reference reference, hub_file_list files, oa_arena *arena, selection *out,
                              oa_error *error)
{
    for (size_t i = 0; i < files.count; i++) {
        if (checkpoint_is_setting(files.items[i].path))
            OA_APPEND(arena, &out->settings, files.items[i]);
        else if (checkpoint_is_weights(files.items[i].path))
            OA_APPEND(arena, &out->weights, files.items[i]);
    }
    if (out->settings.count == 0 || out->weights.count == 0)
        return oa_fail(error, OA_ERROR_NOT_FOUND, "it holds neither a GGUF file nor a safetensors checkpoint");
    bool names_a_type = reference.file.ptr && !checkpoint_is_weights(reference.file);
    if (!(out->recipe = names_a_type ? recipe_find(reference.file) : recipe_default()))
        return oa_fail(error, OA_ERROR_NOT_FOUND, "it has no GGUF file, and its checkpoint converts to " RECIPE_NAMES);
    out->name = oa_cstr(basename(reference.repository.ptr));
    out->source = reference.repository;
    if (out->recipe != recipe_default()) {
        out->name = oa_str_format(arena, "%s-%s", out->name.ptr, out->recipe->name);
        out->source = oa_str_format(arena, "%s:%s", out->source.ptr, out->recipe->name);
    }
    return true;
}

bool selection_make(model_reference reference, hub_file_list files, oa_arena *arena, selection *out, oa_error *error)
{
    *out = (selection){0};
    hub_file_list models = {0};
    for (size_t i = 0; i < files.count; i++) {
        if (is_model(&files.items[i]))
            OA_APPEND(arena, &models, files.items[i]);
    }
    if (models.count > 0)
        return select_gguf(reference, models, arena, out, error);
    return select_checkpoint(reference, files, arena, out, error);
}
