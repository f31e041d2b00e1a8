/* Paths: where one really leads. */
#include "engine/workspace/workspace.h"
#include "oa/buf.h"

#include <limits.h>
#include <unistd.h>

#define MAX_LINKS 40

oa_str workspace_relative(const char *folder, oa_str absolute)
{
    if (oa_str_is(absolute, folder))
        return OA_STR(".");
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (oa_str_starts_with(absolute, folder) && absolute.ptr[length] == '/')
        return oa_str_slice(absolute, length + 1, absolute.len);
    return absolute;
}

oa_str workspace_join(oa_str folder, oa_str name, oa_arena *arena)
{
    if (oa_str_is(folder, "."))
        return oa_str_copy(arena, name);
    if (oa_str_is(name, "."))
        return oa_str_copy(arena, folder);
    size_t length = oa_str_is(folder, "/") ? 0 : folder.len;
    char *path = oa_arena_alloc(arena, length + name.len + 2), *end = mempcpy(path, folder.ptr, length);
    *end++ = '/';
    end = mempcpy(end, name.ptr, name.len);
    *end = '\0';
    return (oa_str){path, (size_t)(end - path)};
}

oa_str workspace_absolute(const workspace *self, oa_str path, oa_arena *arena)
{
    return oa_str_starts_with(path, "/") ? path : workspace_join(oa_cstr(self->root), path, arena);
}

oa_str workspace_name_of(oa_str path)
{
    const char *slash = memrchr(path.ptr, '/', path.len);
    return slash ? oa_str_slice(path, (size_t)(slash - path.ptr) + 1, path.len) : path;
}

/* A walk from the top of the file system. Unlike realpath(3), it goes on through names that do not exist. */
typedef struct descent {
    const workspace *workspace;
    oa_buf reached; /* absolute; empty for "/" */
    oa_str rest;
    workspace_place *place;
} descent;

static void step_up(descent *self)
{
    if (self->reached.len > 0)
        self->reached.len -= workspace_name_of(oa_buf_str(&self->reached)).len + 1;
}

/* Puts the target of the link that was just reached in front of the names that are left. */
static void follow(descent *self, oa_str target)
{
    oa_arena *arena = self->reached.arena;
    oa_str tail = self->rest.len > 0 ? oa_str_format(arena, "/%.*s", OA_STR_ARG(self->rest)) : OA_STR("");
    oa_str alias = oa_str_format(arena, "%s%s", oa_buf_str(&self->reached).ptr, tail.ptr);
    OA_APPEND(arena, &self->place->aliases, workspace_relative(self->workspace->root, alias));
    self->place->is_link |= tail.len == 0;

    step_up(self);
    if (oa_str_starts_with(target, "/"))
        self->reached.len = 0;
    self->rest = oa_str_format(arena, "%.*s%s", OA_STR_ARG(target), tail.ptr);
}

static void step(descent *self, oa_str name)
{
    if (oa_str_is(name, "..")) {
        step_up(self);
    } else if (name.len > 0 && !oa_str_is(name, ".")) {
        oa_buf_printf(&self->reached, "/%.*s", OA_STR_ARG(name));
        char target[PATH_MAX];
        ssize_t length = readlink(oa_buf_str(&self->reached).ptr, target, sizeof target);
        if (length > 0)
            follow(self, (oa_str){target, (size_t)length});
    }
}

bool workspace_resolve(const workspace *self, oa_str asked, oa_arena *arena, workspace_place *place, oa_error *error)
{
    if (asked.len >= PATH_MAX || oa_str_has_nul(asked))
        return oa_fail(error, OA_ERROR_INVALID, "a path must be under %d bytes, and hold no NUL", PATH_MAX);
    *place = (workspace_place){0};
    descent walk = {.workspace = self, .reached = {.arena = arena}, .rest = asked, .place = place};
    if (!oa_str_starts_with(asked, "/") && strcmp(self->root, "/") != 0)
        oa_buf_puts(&walk.reached, self->root);

    for (oa_str name; oa_str_split(&walk.rest, '/', &name);) {
        step(&walk, name);
        if (place->aliases.count > MAX_LINKS)
            return oa_fail(error, OA_ERROR_INVALID, "%.*s is a loop of symbolic links", OA_STR_ARG(asked));
    }
    place->path = workspace_relative(self->root, walk.reached.len > 0 ? oa_buf_str(&walk.reached) : OA_STR("/"));
    return true;
}
