#include "engine/workspace/survey.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static int compare_inodes(const void *left, const void *right)
{
    const survey_inode *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void note_secret(survey *self, const workspace *tree, oa_str path)
{
    struct stat status;
    if (guard_by_name(tree, TOOLS_GRANT_KIND_READ, path).what && fstatat(tree->root_fd, path.ptr, &status, 0) == 0)
        OA_APPEND(self->arena, &self->secrets, {status.st_dev, status.st_ino});
}

static void note_link(survey *self, oa_str path)
{
    workspace_place place;
    oa_error loop;
    if (guard_by_name(self->workspace, TOOLS_GRANT_KIND_WRITE, path).what &&
        workspace_resolve(self->workspace, path, self->arena, &place, &loop) && !oa_str_is(place.path, "."))
        OA_APPEND(self->arena, &self->links, {oa_str_copy(self->arena, path), place.path});
}

/* A walk of one tree, level by level. */
typedef struct sweep {
    survey *survey;
    const workspace *tree;
    oa_arena arena;
    oa_str_list folders; /* in the order in which they were found */
    size_t names;
} sweep;

static bool is_worth_entering(const sweep *self, oa_str name)
{
    return !oa_str_is(name, ".git") && (self->survey->reach == SURVEY_WHOLE || !oa_str_is(name, "node_modules"));
}

/* Never enters a folder itself, but queues it. */
static bool visit(void *context, oa_str path, workspace_kind kind)
{
    sweep *self = context;
    self->names++;
    if (kind == WORKSPACE_LINK && self->tree == self->survey->workspace)
        note_link(self->survey, path);
    if (kind != WORKSPACE_FOLDER)
        note_secret(self->survey, self->tree, path);
    else if (is_worth_entering(self, workspace_name_of(path)))
        OA_APPEND(&self->arena, &self->folders, oa_str_copy(&self->arena, path));
    return false;
}

static void sweep_tree(survey *self, const workspace *tree)
{
    sweep walk = {.survey = self, .tree = tree};
    OA_APPEND(&walk.arena, &walk.folders, OA_STR("."));
    for (size_t i = 0; i < walk.folders.count && (self->reach == SURVEY_WHOLE || walk.names < SURVEY_NEAR_NAMES); i++)
        workspace_walk(tree, walk.folders.items[i], visit, &walk);
    oa_arena_free(&walk.arena);
}

static void sweep_home(survey *self)
{
    const char *path = self->workspace->home;
    workspace home = {.root = path, .home = path, .root_fd = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC)};
    if (home.root_fd < 0)
        return;
    sweep_tree(self, &home);
    close(home.root_fd);
}

void survey_take(survey *self, survey_reach reach)
{
    if (self->reach >= reach)
        return;
    self->reach = reach;
    self->links.count = self->secrets.count = 0;
    const workspace *root = self->workspace;
    sweep_tree(self, root);
    if (oa_str_starts_with(workspace_relative(root->home, oa_cstr(root->root)), "/"))
        sweep_home(self);
    if (self->secrets.count > 0)
        qsort(self->secrets.items, self->secrets.count, sizeof(survey_inode), compare_inodes);
}

static path_guard guard_by_link(survey *self, tools_grant_kind kind, oa_str path)
{
    survey_take(self, SURVEY_NEAR);
    for (size_t i = 0; i < self->links.count; i++) {
        survey_link link = self->links.items[i];
        if (!grants_path_covers(link.target, path))
            continue;
        oa_str alias = oa_str_format(self->arena, "%s%s", link.name.ptr, path.ptr + link.target.len);
        path_guard guard = guard_by_name(self->workspace, kind, alias);
        if (guard.what)
            return (path_guard){
                .what = oa_str_format(self->arena, "%s, by the link %s", guard.what, link.name.ptr).ptr,
                .depth = link.target.len,
                .alias = alias,
                .alias_depth = guard.depth,
            };
    }
    return (path_guard){0};
}

static bool is_secret_elsewhere(survey *self, const struct stat *status)
{
    if (status->st_nlink > 1)
        survey_take(self, SURVEY_WHOLE);
    survey_inode inode = {status->st_dev, status->st_ino};
    return self->secrets.count > 0 &&
           bsearch(&inode, self->secrets.items, self->secrets.count, sizeof inode, compare_inodes);
}

path_guard survey_guard(survey *self, tools_grant_kind kind, oa_str path)
{
    path_guard guard = guard_by_name(self->workspace, kind, path);
    if (!guard.what)
        guard = guard_by_link(self, kind, path);
    struct stat status;
    if (guard.what || fstatat(self->workspace->root_fd, path.ptr, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        !S_ISREG(status.st_mode))
        return guard;
    if (keys_in_file(self->keys, self->workspace, path, &status))
        return (path_guard){.what = "a private key", .depth = path.len};
    if (is_secret_elsewhere(self, &status))
        return (path_guard){.what = "another name for a secret file", .depth = path.len};
    return guard;
}
