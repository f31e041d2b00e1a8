/* Listing and forking the built-in Ensembles. */
#include "engine/workflow/ensemble/builtins.h"

#include "engine/base/toml.h"

static oa_str origin_of(const ensemble *builtin, oa_arena *arena)
{
    return oa_str_format(arena, "builtin:%.*s@%lld", OA_STR_ARG(builtin->header.name),
                         (long long)builtin->header.version.value);
}

bool ensemble_builtins_list(oa_arena *arena, host_builtin_workflow_list *all, oa_error *error)
{
    *all = (host_builtin_workflow_list){0};
    for (const char *const *source = ensemble_builtin_sources; *source; source++) {
        ensemble builtin;
        if (!ensemble_parse(oa_cstr(*source), arena, &builtin, error))
            return false;
        *OA_PUSH(arena, all) = (host_builtin_workflow){
            .name = builtin.header.name,
            .description = builtin.header.description.ptr ? builtin.header.description : OA_STR(""),
            .steps = (int64_t)builtin.steps.count,
            .origin = origin_of(&builtin, arena),
        };
    }
    return true;
}

static bool find_builtin(oa_str name, oa_arena *arena, ensemble *builtin, oa_error *error)
{
    oa_buf known = {.arena = arena};
    for (const char *const *source = ensemble_builtin_sources; *source; source++) {
        if (!ensemble_parse(oa_cstr(*source), arena, builtin, error))
            return false;
        if (oa_str_equal(builtin->header.name, name))
            return true;
        oa_buf_printf(&known, "%s%.*s", known.len > 0 ? ", " : "", OA_STR_ARG(builtin->header.name));
    }
    return oa_fail(error, OA_ERROR_NOT_FOUND, "there is no built-in workflow \"%.*s\"; there are %s",
                   OA_STR_ARG(oa_utf8_truncate(name, 128)), oa_buf_str(&known).ptr);
}

/* In a built-in, the name has the first line that starts with `name =` to itself. */
static oa_str stamp(const ensemble *builtin, oa_str name, oa_arena *arena)
{
    const char *line = strstr(builtin->source.ptr, "\nname = ") + 1;
    oa_buf copy = {.arena = arena};
    oa_buf_add_bytes(&copy, builtin->source.ptr, (size_t)(line - builtin->source.ptr));
    oa_buf_puts(&copy, "name = ");
    toml_write_string(&copy, name);
    oa_buf_puts(&copy, "\norigin = ");
    toml_write_string(&copy, origin_of(builtin, arena));
    oa_buf_puts(&copy, strchr(line, '\n'));
    return oa_buf_str(&copy);
}

bool ensemble_builtins_fork(oa_str name, oa_str as, oa_arena *arena, ensemble *copy, oa_error *error)
{
    ensemble builtin;
    if (!find_builtin(name, arena, &builtin, error))
        return false;
    if (as.ptr && !ensemble_check_name(as, error)) {
        oa_violation_list violations = {0};
        OA_APPEND(arena, &violations, {.path = OA_STR("/as"), .message = oa_str_copy(arena, oa_cstr(error->message))});
        error->violations = violations;
        return false;
    }
    return ensemble_parse(stamp(&builtin, as.ptr ? as : name, arena), arena, copy, error);
}
