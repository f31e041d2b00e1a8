/* What grants cover, and how a command spells them. */
#include "engine/grants/grants.h"

#include <ctype.h>

static const size_t list_offsets[] = {
    [TOOLS_GRANT_KIND_READ] = offsetof(tools_grants, read),
    [TOOLS_GRANT_KIND_WRITE] = offsetof(tools_grants, write),
    [TOOLS_GRANT_KIND_EXEC] = offsetof(tools_grants, exec),
    [TOOLS_GRANT_KIND_NETWORK] = offsetof(tools_grants, network),
    [TOOLS_GRANT_KIND_MCP] = offsetof(tools_grants, mcp),
    [TOOLS_GRANT_KIND_OBSERVE] = offsetof(tools_grants, observe),
    [TOOLS_GRANT_KIND_ARCHIVE] = offsetof(tools_grants, archive),
};

oa_str_list grants_scopes(const tools_grants *grants, tools_grant_kind kind)
{
    return *(const oa_str_list *)((const char *)grants + list_offsets[kind]);
}

void grants_add(tools_grants *grants, tools_grant_kind kind, oa_str scope, oa_arena *arena)
{
    oa_str_list *scopes = (oa_str_list *)((char *)grants + list_offsets[kind]);
    if (!oa_str_list_contains(*scopes, scope))
        OA_APPEND(arena, scopes, scope);
}

void grants_merge(tools_grants *grants, const tools_grants *more, oa_arena *arena)
{
    for (tools_grant_kind kind = GRANTS_FIRST_KIND; kind <= GRANTS_LAST_KIND; kind++) {
        oa_str_list scopes = grants_scopes(more, kind);
        for (size_t i = 0; i < scopes.count; i++)
            grants_add(grants, kind, scopes.items[i], arena);
    }
}

bool grants_path_covers(oa_str scope, oa_str path)
{
    if (oa_str_is(scope, "."))
        return !oa_str_starts_with(path, "/");
    return oa_str_equal(oa_str_slice(path, 0, scope.len), scope) &&
           (path.len == scope.len || path.ptr[scope.len] == '/');
}

/* Leaves the host in `address`, and returns ":port" or the empty string. */
static oa_str cut_port(oa_str *address)
{
    const char *colon = oa_str_ends_with(*address, "]") ? NULL : memrchr(address->ptr, ':', address->len);
    size_t host_length = colon ? (size_t)(colon - address->ptr) : address->len;
    oa_str port = oa_str_slice(*address, host_length, address->len);
    address->len = host_length;
    return port;
}

static bool address_covers(oa_str scope, oa_str wanted)
{
    oa_str port = cut_port(&scope), wanted_port = cut_port(&wanted);
    if (port.len > 0 && !oa_str_equal(port, wanted_port))
        return false;
    if (!oa_str_starts_with(scope, "*."))
        return oa_str_equal(scope, wanted);
    oa_str domain = oa_str_slice(scope, 1, scope.len);
    return wanted.len > domain.len && oa_str_equal(oa_str_slice(wanted, wanted.len - domain.len, wanted.len), domain);
}

bool grants_scope_covers(tools_grant_kind kind, oa_str scope, oa_str wanted)
{
    if (grants_kind_is_path(kind))
        return grants_path_covers(scope, wanted);
    if (kind == TOOLS_GRANT_KIND_NETWORK)
        return address_covers(scope, wanted);
    return oa_str_is(scope, "*") || oa_str_equal(scope, wanted);
}

bool grants_allow(const tools_grants *grants, tools_grant_kind kind, oa_str wanted)
{
    oa_str_list scopes = grants_scopes(grants, kind);
    for (size_t i = 0; i < scopes.count; i++)
        if (grants_scope_covers(kind, scopes.items[i], wanted))
            return true;
    return false;
}

static bool needs_quotes(oa_str word)
{
    for (size_t i = 0; i < word.len; i++)
        if (!isalnum((unsigned char)word.ptr[i]) && !strchr("%+,-./:=@_", word.ptr[i]))
            return true;
    return word.len == 0;
}

void grants_quote(oa_buf *out, oa_str word)
{
    if (!needs_quotes(word)) {
        oa_buf_add(out, word);
        return;
    }
    oa_buf_putc(out, '\'');
    for (size_t i = 0; i < word.len; i++) {
        if (word.ptr[i] == '\'')
            oa_buf_puts(out, "'\\'");
        oa_buf_putc(out, word.ptr[i]);
    }
    oa_buf_putc(out, '\'');
}

oa_str grants_flag(tools_grant_kind kind, oa_str scope, oa_arena *arena)
{
    oa_buf flag = {.arena = arena};
    oa_buf_puts(&flag, "--grant ");
    grants_quote(&flag, oa_str_format(arena, "%s:%.*s", tools_grant_kind_name(kind).ptr, OA_STR_ARG(scope)));
    return oa_buf_str(&flag);
}

oa_str grants_flags(const tools_grants *grants, oa_arena *arena)
{
    oa_buf out = {.arena = arena};
    for (tools_grant_kind kind = GRANTS_FIRST_KIND; kind <= GRANTS_LAST_KIND; kind++) {
        oa_str_list scopes = grants_scopes(grants, kind);
        if (scopes.count == 0 && grants_kind_is_path(kind))
            oa_buf_printf(&out, " %s", grants_flag(kind, OA_STR(""), arena).ptr);
        for (size_t i = 0; i < scopes.count; i++)
            oa_buf_printf(&out, " %s", grants_flag(kind, scopes.items[i], arena).ptr);
    }
    return oa_buf_str(&out);
}

oa_str grants_command(const tools_grants *grants, const char *root, oa_arena *arena)
{
    oa_buf out = {.arena = arena};
    oa_buf_puts(&out, "conifer serve --root ");
    grants_quote(&out, oa_cstr(root));
    oa_buf_add(&out, grants_flags(grants, arena));
    return oa_buf_str(&out);
}
