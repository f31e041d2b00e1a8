/* Recognises guarded paths. */
#include "engine/workspace/access.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Only a file of about a key's size is looked into. */
#define SMALLEST_KEY 100
#define LARGEST_KEY (16 << 10)

static const char *const env_files[] = {".env", ".env.*", "*.env", ".envrc", NULL};
static const char *const env_examples[] = {"*example*", "*sample*", "*template*", NULL};
static const char *const key_files[] = {"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_*_sk", "*.key",
                                        "*.p12",  "*.pfx",  "*.ppk",    "*.jks",      NULL};
static const char *const key_folders[] = {".ssh", ".gnupg", ".aws", NULL};

static bool named(oa_str name, const char *const *patterns)
{
    char text[NAME_MAX + 1];
    snprintf(text, sizeof text, "%.*s", OA_STR_ARG(name));
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, text, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static const char *guarded_file(const workspace *space, oa_str path)
{
    oa_str name = workspace_name_of(path);
    bool env = named(name, env_files) && !named(name, env_examples);
    if (!env && !named(name, key_files))
        return NULL;
    struct stat status;
    if (workspace_stat(space, path, &status) && S_ISDIR(status.st_mode))
        return NULL; /* Python's virtual environments are often called .env. */
    return env ? "an environment file" : "a private key";
}

static const char *guarded_folder(oa_str home, tools_grant_kind kind, oa_str path)
{
    oa_str name = workspace_name_of(path);
    if (oa_str_equal(path, home))
        return "in the Host's home";
    if (name.len == 0 || name.ptr[0] != '.')
        return NULL;
    if (kind == TOOLS_GRANT_KIND_WRITE && oa_str_is_nocase(name, ".git"))
        return "in .git";
    return named(name, key_folders) ? "in a folder of keys" : NULL;
}

access_guard access_guard_by_name(const workspace *space, tools_grant_kind kind, oa_str path)
{
    const char *what = guarded_file(space, path);
    if (what)
        return (access_guard){what, path.len};
    oa_str home = workspace_relative(space->root, oa_cstr(space->home));
    for (size_t depth = path.len; depth > 0; depth--)
        if ((depth == path.len || path.ptr[depth] == '/') &&
            (what = guarded_folder(home, kind, oa_str_slice(path, 0, depth))))
            return (access_guard){what, depth};
    return oa_str_is(home, ".") ? (access_guard){"in the Host's home", 1} : (access_guard){0};
}

/* A PEM header with a key behind it, bare or in a JSON string. Text that only mentions the header has none. */
static bool holds_key(oa_str text)
{
    static const char header_end[] = "PRIVATE KEY";
    static oa_pattern key = {.source = OA_STR_INIT("^( BLOCK)?-----(\\s|\\\\[nr])+([A-Za-z0-9+/]{40}|[A-Za-z-]+: )")};
    for (const char *found; (found = memmem(text.ptr, text.len, header_end, strlen(header_end)));) {
        text = oa_str_slice(text, (size_t)(found - text.ptr) + strlen(header_end), text.len);
        if (oa_pattern_matches(&key, oa_utf8_truncate(text, 80)))
            return true;
    }
    return false;
}

static bool file_holds_key(const workspace *space, oa_str path)
{
    int fd = workspace_open_file(space, path, O_RDONLY | O_NONBLOCK);
    if (fd < 0)
        return false;
    char text[LARGEST_KEY];
    ssize_t length = read(fd, text, sizeof text);
    close(fd);
    return length > 0 && holds_key((oa_str){text, (size_t)length});
}

static int compare_inodes(const void *left, const void *right)
{
    const access_inode *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

/* One tree of a survey. */
typedef struct sweep {
    access_survey *survey;
    const workspace *tree;
} sweep;

static bool note_secret(void *context, oa_str path, workspace_kind kind)
{
    const sweep *self = context;
    struct stat status;
    if (kind != WORKSPACE_FOLDER && access_guard_by_name(self->tree, TOOLS_GRANT_KIND_READ, path).what &&
        fstatat(self->tree->root_fd, path.ptr, &status, 0) == 0)
        OA_APPEND(self->survey->arena, &self->survey->secrets, {status.st_dev, status.st_ino});
    return true;
}

static void sweep_home(access_survey *survey)
{
    const char *path = survey->workspace->home;
    workspace home = {.root = path, .home = path, .root_fd = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC)};
    if (home.root_fd < 0)
        return;
    workspace_walk(&home, OA_STR("."), note_secret, &(sweep){survey, &home});
    close(home.root_fd);
}

void access_take_survey(access_survey *survey)
{
    if (survey->taken)
        return;
    survey->taken = true;
    const workspace *root = survey->workspace;
    workspace_walk(root, OA_STR("."), note_secret, &(sweep){survey, root});

    if (oa_str_starts_with(workspace_relative(root->home, oa_cstr(root->root)), "/"))
        sweep_home(survey);
    if (survey->secrets.count > 0)
        qsort(survey->secrets.items, survey->secrets.count, sizeof(access_inode), compare_inodes);
}

static bool is_secret_elsewhere(access_survey *survey, const struct stat *status)
{
    if (status->st_nlink > 1)
        access_take_survey(survey);
    access_inode inode = {status->st_dev, status->st_ino};
    return survey->secrets.count > 0 &&
           bsearch(&inode, survey->secrets.items, survey->secrets.count, sizeof inode, compare_inodes);
}

access_guard access_guard_of(access_survey *survey, tools_grant_kind kind, oa_str path)
{
    access_guard guard = access_guard_by_name(survey->workspace, kind, path);
    struct stat status;
    if (guard.what || !workspace_stat(survey->workspace, path, &status) || !S_ISREG(status.st_mode))
        return guard;
    if (status.st_size >= SMALLEST_KEY && status.st_size <= LARGEST_KEY && file_holds_key(survey->workspace, path))
        return (access_guard){"a private key", path.len};
    if (is_secret_elsewhere(survey, &status))
        return (access_guard){"another name for a secret file", path.len};
    return guard;
}

bool access_allows(const tools_grants *grants, tools_grant_kind kind, oa_str path, access_guard guard)
{
    oa_str_list scopes = grants_scopes(grants, kind);
    for (size_t i = 0; i < scopes.count; i++) {
        size_t depth = oa_str_is(scopes.items[i], ".") ? 0 : scopes.items[i].len;
        if (depth >= guard.depth && grants_scope_covers(kind, scopes.items[i], path))
            return true;
    }
    return false;
}
