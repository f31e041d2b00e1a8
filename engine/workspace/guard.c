#include "engine/workspace/guard.h"

#include <ctype.h>
#include <strings.h>

/* In any case, and with at most one star. */
static const char *const env_files[] = {".env", ".env.*", ".env-*", ".env_*", ".env~", "*.env", ".envrc", NULL};
static const char *const key_files[] = {"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_*_sk", "*.key",
                                        "*.p12",  "*.pfx",  "*.ppk",    "*.jks",      NULL};
static const char *const key_folders[] = {".ssh", ".gnupg", ".aws", NULL};

/* Every name in the tree meets every pattern before each command, and fnmatch(3) is too slow for that. */
static bool fits(oa_str name, const char *pattern)
{
    size_t at = 0;
    for (; *pattern && *pattern != '*'; pattern++, at++)
        if (at == name.len || tolower((unsigned char)name.ptr[at]) != *pattern)
            return false;
    if (!*pattern)
        return at == name.len;
    size_t tail = strlen(++pattern);
    return name.len - at >= tail && strncasecmp(name.ptr + name.len - tail, pattern, tail) == 0;
}

static bool named(oa_str name, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (fits(name, *patterns))
            return true;
    return false;
}

static bool is_example(const char *name)
{
    return strcasestr(name, "example") || strcasestr(name, "sample") || strcasestr(name, "template");
}

static const char *guarded_file(const workspace *space, oa_str path)
{
    oa_str name = workspace_name_of(path);
    bool env = named(name, env_files) && !is_example(name.ptr);
    if (!env && !named(name, key_files))
        return NULL;
    struct stat status;
    if (fstatat(space->root_fd, path.ptr, &status, 0) == 0 && S_ISDIR(status.st_mode))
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

path_guard guard_by_name(const workspace *space, tools_grant_kind kind, oa_str path)
{
    const char *what = guarded_file(space, path);
    if (what)
        return (path_guard){.what = what, .depth = path.len};
    oa_str home = workspace_relative(space->root, oa_cstr(space->home));
    for (size_t depth = path.len; depth > 0; depth--)
        if ((depth == path.len || path.ptr[depth] == '/') &&
            (what = guarded_folder(home, kind, oa_str_slice(path, 0, depth))))
            return (path_guard){.what = what, .depth = depth};
    return oa_str_is(home, ".") ? (path_guard){.what = "in the Host's home", .depth = 1} : (path_guard){0};
}

static bool opens(oa_str_list scopes, oa_str path, size_t depth)
{
    for (size_t i = 0; i < scopes.count; i++) {
        size_t spelled = oa_str_is(scopes.items[i], ".") ? 0 : scopes.items[i].len;
        if (spelled >= depth && grants_path_covers(scopes.items[i], path))
            return true;
    }
    return false;
}

bool guard_allows(const tools_grants *grants, tools_grant_kind kind, oa_str path, path_guard guard)
{
    oa_str_list scopes = grants_scopes(grants, kind);
    return opens(scopes, path, guard.depth) ||
           (guard.alias.ptr && opens(scopes, guard.alias, guard.alias_depth) && opens(scopes, path, 0));
}
