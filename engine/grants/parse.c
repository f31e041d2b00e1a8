/* Reads grants from JSON and from flags, and gives each scope its canonical spelling. */
#include "engine/grants/grants.h"

#include <ctype.h>

/* Each of these rewrites a scope, and returns NULL or what is wrong with it. */

static const char *spell_path(oa_str *scope, oa_arena *arena)
{
    if (oa_str_starts_with(*scope, "/") || oa_str_starts_with(*scope, "~/"))
        return "must be a path beneath the root, such as src; --root chooses the root";
    oa_buf path = {.arena = arena};
    for (oa_str rest = *scope, name; oa_str_split(&rest, '/', &name);) {
        if (oa_str_is(name, ".."))
            return "must not hold \"..\"; --root chooses the root";
        if (memchr(name.ptr, '*', name.len))
            return "must be a path, not a pattern; a folder covers all that is in it, and \".\" is the root";
        if (name.len > 0 && !oa_str_is(name, "."))
            oa_buf_printf(&path, "%s%.*s", path.len > 0 ? "/" : "", OA_STR_ARG(name));
    }
    *scope = path.len > 0 ? oa_buf_str(&path) : OA_STR(".");
    return NULL;
}

static const char *spell_address(oa_str *scope, oa_arena *arena)
{
    static oa_pattern address = {
        .source = OA_STR_INIT("^((\\*\\.)?[a-z0-9_-]+(\\.[a-z0-9_-]+)*|\\[[0-9a-f:.]+\\])(:[1-9][0-9]{0,4})?$")};
    oa_buf lower = {.arena = arena};
    for (size_t i = 0; i < scope->len; i++)
        oa_buf_putc(&lower, (char)tolower((unsigned char)scope->ptr[i]));
    *scope = oa_buf_str(&lower);
    if (!oa_pattern_matches(&address, *scope))
        return "must be a host, such as example.com, *.example.com or localhost:3000";
    return NULL;
}

static const char *spell(tools_grant_kind kind, oa_str *scope, oa_arena *arena)
{
    if (oa_str_has_nul(*scope))
        return "must not hold a NUL";
    if (grants_kind_is_path(kind))
        return spell_path(scope, arena);
    if (kind == TOOLS_GRANT_KIND_NETWORK)
        return spell_address(scope, arena);
    *scope = oa_str_copy(arena, *scope);
    return memchr(scope->ptr, ',', scope->len) ? "must be one name; give each its own grant" : NULL;
}

oa_str grants_pointer(tools_grant_kind kind, size_t index, oa_arena *arena)
{
    return oa_str_format(arena, "/%s/%zu", tools_grant_kind_name(kind).ptr, index);
}

bool grants_parse(const oa_json *value, oa_arena *arena, tools_grants *grants, oa_error *error)
{
    if (!tools_grants_from_json(value, arena, grants, error))
        return false;
    oa_violation_list faults = {0};
    for (tools_grant_kind kind = GRANTS_FIRST_KIND; kind <= GRANTS_LAST_KIND; kind++) {
        oa_str_list scopes = grants_scopes(grants, kind);
        for (size_t i = 0; i < scopes.count; i++) {
            const char *fault = spell(kind, &scopes.items[i], arena);
            if (fault)
                OA_APPEND(arena, &faults, {grants_pointer(kind, i, arena), oa_cstr(fault)});
        }
    }
    if (faults.count > 0)
        oa_error_set_violations(error, faults);
    return faults.count == 0;
}

/* An absolute path beneath the root becomes relative. Any other stays as it is. */
static oa_str without_root(oa_str path, const char *root, oa_arena *arena)
{
    size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    if (!oa_str_starts_with(path, root) || (path.len > length && path.ptr[length] != '/'))
        return path;
    return oa_str_format(arena, ".%.*s", OA_STR_ARG(oa_str_slice(path, length, path.len)));
}

/* `named` gains the bit of the flag's kind. */
static bool read_flag(oa_str flag, const char *root, oa_arena *arena, tools_grants *grants, unsigned *named,
                      oa_error *error)
{
    oa_str scope = flag, name = {0};
    oa_str_split(&scope, ':', &name);
    tools_grant_kind kind = tools_grant_kind_named(name);
    if (!kind || !scope.ptr)
        return oa_fail(error, OA_ERROR_INVALID,
                       "write it as KIND:SCOPE, where KIND is read, write, exec, network, mcp, observe or archive");
    *named |= 1U << kind;
    if (scope.len == 0)
        return true;
    if (root && grants_kind_is_path(kind))
        scope = without_root(scope, root, arena);
    const char *fault = spell(kind, &scope, arena);
    if (fault)
        return oa_fail(error, OA_ERROR_INVALID, "the scope %s", fault);
    grants_add(grants, kind, scope, arena);
    return true;
}

bool grants_compose(oa_str_list flags, const char *root, oa_arena *arena, tools_grants *grants, oa_error *error)
{
    *grants = (tools_grants){0};
    unsigned named = 0;
    for (size_t i = 0; i < flags.count; i++)
        if (!read_flag(flags.items[i], root, arena, grants, &named, error))
            return oa_fail_context(error, "--grant %.*s", OA_STR_ARG(flags.items[i]));
    for (tools_grant_kind kind = GRANTS_FIRST_KIND; kind <= GRANTS_LAST_KIND; kind++)
        if (root && grants_kind_is_path(kind) && !(named & 1U << kind))
            grants_add(grants, kind, OA_STR("."), arena);
    return true;
}
