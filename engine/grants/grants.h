/*
 * Grants: lists of what an agent may do, by kind. What is absent is denied.
 *
 *   read, write             a path relative to the root, and all beneath it; "." is the root
 *   network                 a host, "host:port" or "*.domain"
 *   exec                    a program, as the first word of a command names it; "*" is any
 *   mcp, observe, archive   a server, a surface or a verb; "*" is any
 *
 * Every function here takes and gives scopes in their canonical spelling.
 */
#ifndef ENGINE_GRANTS_GRANTS_H
#define ENGINE_GRANTS_GRANTS_H

#include "tools_types.h"

/* Reads the `grants` of a spec, a task or a step. The error lists every violation, with paths such as /read/0. */
bool grants_parse(const oa_json *value, oa_arena *arena, tools_grants *grants, oa_error *error);

/*
 * The Host's own grants, from its KIND:SCOPE flags: read:. and write:. unless a flag names that kind. "KIND:" names a
 * kind and grants nothing. `root` is absolute, and lets a flag give an absolute path beneath it. With a
 * NULL `root` the flags are a task's, which has no defaults.
 */
bool grants_compose(oa_str_list flags, const char *root, oa_arena *arena, tools_grants *grants, oa_error *error);

static inline bool grants_kind_is_path(tools_grant_kind kind)
{
    return kind == TOOLS_GRANT_KIND_READ || kind == TOOLS_GRANT_KIND_WRITE;
}

/* The JSON pointer of a scope. */
oa_str grants_pointer(tools_grant_kind kind, size_t index, oa_arena *arena);

oa_str_list grants_scopes(const tools_grants *grants, tools_grant_kind kind);

/* Adds a scope, unless it is already listed. The string is not copied. */
void grants_add(tools_grants *grants, tools_grant_kind kind, oa_str scope, oa_arena *arena);

/* Adds all of `more`. */
void grants_merge(tools_grants *grants, const tools_grants *more, oa_arena *arena);

/* Whether one scope includes another. */
bool grants_scope_covers(tools_grant_kind kind, oa_str scope, oa_str wanted);

/* The same for paths: whether `path` is `scope`, or lies beneath it. */
bool grants_path_covers(oa_str scope, oa_str path);

bool grants_allow(const tools_grants *grants, tools_grant_kind kind, oa_str wanted);

/* "--grant KIND:SCOPE", quoted for a shell. */
oa_str grants_flag(tools_grant_kind kind, oa_str scope, oa_arena *arena);

/* The flag of each scope, with a space before it. */
oa_str grants_flags(const tools_grants *grants, oa_arena *arena);

/* The `conifer serve` command that starts a Host with these grants. */
oa_str grants_command(const tools_grants *grants, const char *root, oa_arena *arena);

/* Appends one word of a shell command, in quotes if it needs them. */
void grants_quote(oa_buf *out, oa_str word);

/* For `for (tools_grant_kind kind = GRANTS_FIRST_KIND; kind <= GRANTS_LAST_KIND; kind++)`. */
#define GRANTS_FIRST_KIND TOOLS_GRANT_KIND_READ
#define GRANTS_LAST_KIND TOOLS_GRANT_KIND_ARCHIVE

#endif
