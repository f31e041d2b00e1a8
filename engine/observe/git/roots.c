#include "engine/observe/git/roots.h"

#include "engine/base/durable.h"
#include "engine/observe/git/history.h"
#include "oa/file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define FORMAT 1
#define MAX_FILE ((size_t)1 << 20)

static const char *file_in(const char *home, oa_arena *arena)
{
    return oa_str_format(arena, "%s/observe-roots.json", home).ptr;
}

/* Both app/.git and app.git are `app`. */
static oa_str name_of_folder(oa_str path, oa_arena *arena)
{
    oa_str name = OA_STR("root");
    for (oa_str part; oa_str_split(&path, '/', &part);) {
        if (oa_str_ends_with(part, ".git"))
            part.len -= strlen(".git");
        if (part.len > 0)
            name = part;
    }
    return oa_str_copy(arena, name);
}

static bool complete(observe_root_list roots, oa_arena *arena, oa_error *error)
{
    for (size_t i = 0; i < roots.count; i++) {
        observe_root *root = &roots.items[i];
        if (!oa_str_starts_with(root->path, "/") || oa_str_has_nul(root->path))
            return oa_fail(error, OA_ERROR_INVALID, "\"%s\" is not an absolute path", root->path.ptr);
        if (!root->name.ptr)
            root->name = name_of_folder(root->path, arena);
        if (oa_str_has_nul(root->name))
            return oa_fail(error, OA_ERROR_INVALID, "the name of %s holds a NUL", root->path.ptr);
        for (const observe_root *other = roots.items; other < root; other++) {
            if (oa_str_equal(other->path, root->path))
                return oa_fail(error, OA_ERROR_INVALID, "%s is already enrolled, as %s", root->path.ptr,
                               other->name.ptr);
            if (oa_str_equal(other->name, root->name))
                return oa_fail(error, OA_ERROR_INVALID, "%s is already the name of %s: give %s another", root->name.ptr,
                               other->path.ptr, root->path.ptr);
        }
    }
    return true;
}

static bool parse(oa_str text, oa_arena *arena, observe_root_list *roots, oa_error *error)
{
    const oa_json *value = oa_json_parse(text, arena, error);
    const oa_json *version = oa_json_get(value, "version");
    if (oa_json_is(version, OA_JSON_INTEGER) && version->integer > FORMAT)
        return oa_fail(error, OA_ERROR_CONFLICT, "it was written by a newer Conifer: upgrade Conifer");
    observe_roots file;
    if (!value || !observe_roots_from_json(value, arena, &file, error))
        return false;
    *roots = file.roots;
    return complete(*roots, arena, error);
}

bool roots_load(const char *home, oa_arena *arena, observe_root_list *roots, oa_error *error)
{
    const char *path = file_in(home, arena);
    oa_str text;
    oa_error cause;
    *roots = (observe_root_list){0};
    if (!oa_file_read(path, MAX_FILE, arena, &text, &cause))
        return cause.kind == OA_ERROR_NOT_FOUND || oa_fail(error, OA_ERROR_CONFLICT, "%s", cause.message);
    return parse(text, arena, roots, &cause) || oa_fail(error, OA_ERROR_CONFLICT, "%s: %s", path, cause.message);
}

static bool save(const char *home, observe_root_list roots, oa_arena *arena, oa_error *error)
{
    const oa_json *value =
        observe_roots_to_json(&(observe_roots){.version = oa_some_int(FORMAT), .roots = roots}, arena);
    oa_buf text = {.arena = arena};
    oa_json_write_indented(&text, value);
    oa_buf_putc(&text, '\n');
    return oa_validate(&observe_roots_descriptor, value, arena, error) &&
           durable_replace(file_in(home, arena), oa_buf_str(&text), 0600, error);
}

typedef bool roots_change(observe_root_list *roots, observe_root *root, oa_arena *arena, oa_error *error);

/* Two commands at once take turns, so that neither change is lost. */
static bool edit(const char *home, roots_change *change, observe_root *root, oa_arena *arena, oa_error *error)
{
    const char *lock_path = oa_str_format(arena, "%s/observe-roots.lock", home).ptr;
    int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0)
        return oa_fail_errno(error, "cannot open %s", lock_path);
    observe_root_list roots;
    bool done = (flock(lock, LOCK_EX) == 0 || oa_fail_errno(error, "cannot lock %s", lock_path)) &&
                roots_load(home, arena, &roots, error) && change(&roots, root, arena, error) &&
                save(home, roots, arena, error);
    close(lock);
    return done;
}

static bool append(observe_root_list *roots, observe_root *root, oa_arena *arena, oa_error *error)
{
    for (size_t i = 0; i < roots->count; i++) {
        observe_root known = roots->items[i];
        if (oa_str_equal(known.path, root->path) && (!root->name.ptr || oa_str_equal(known.name, root->name))) {
            *root = known;
            return true;
        }
    }
    if (!root->name.ptr)
        root->name = name_of_folder(root->path, arena);
    OA_APPEND(arena, roots, *root);
    return complete(*roots, arena, error);
}

bool roots_add(const char *home, observe_root *root, oa_arena *arena, oa_error *error)
{
    oa_str top;
    if (!history_find_top(&(history){.path = root->path.ptr, .arena = arena}, &top, error))
        return oa_fail_context(error, "cannot enrol %s", root->path.ptr);
    root->path = oa_str_copy(arena, top);
    if (!oa_utf8_is_valid(root->path))
        return oa_fail(error, OA_ERROR_INVALID, "cannot enrol %s: its path is not UTF-8", root->path.ptr);
    return edit(home, append, root, arena, error);
}

static observe_root *find(observe_root_list roots, observe_root wanted)
{
    for (size_t i = 0; i < roots.count; i++)
        if (oa_str_equal(roots.items[i].name, wanted.name))
            return &roots.items[i];
    for (size_t i = 0; i < roots.count; i++)
        if (oa_str_equal(roots.items[i].path, wanted.path))
            return &roots.items[i];
    return NULL;
}

static bool take_out(observe_root_list *roots, observe_root *root, oa_arena *arena, oa_error *error)
{
    (void)arena;
    observe_root *found = find(*roots, *root);
    if (!found)
        return oa_fail(error, OA_ERROR_NOT_FOUND, "%s is not enrolled; `conifer observe list` shows what is",
                       root->name.ptr);
    *root = *found;
    roots->count--;
    memmove(found, found + 1, (size_t)(roots->items + roots->count - found) * sizeof *found);
    return true;
}

bool roots_remove(const char *home, oa_str which, oa_arena *arena, observe_root *removed, oa_error *error)
{
    const char *folder = realpath(which.ptr, oa_arena_alloc(arena, PATH_MAX));
    *removed = (observe_root){.name = which, .path = folder ? oa_cstr(folder) : which};
    return edit(home, take_out, removed, arena, error);
}
