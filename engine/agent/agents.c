/* AgentSpecs as TOML files. */
#include "engine/agent/agents.h"

#include "engine/base/durable.h"
#include "engine/base/folder.h"
#include "engine/base/toml.h"
#include "oa/file.h"

#include <sys/stat.h>

#define FILE_MODE 0600

struct agents {
    oa_arena arena;
    const char *folder;
};

agents *agents_open(const char *home, oa_error *error)
{
    oa_arena arena = {0};
    agents *store = OA_NEW(&arena, agents);
    store->folder = oa_str_format(&arena, "%s/agents", home).ptr;
    store->arena = arena;
    if (durable_make_folder(store->folder, error))
        return store;
    agents_close(store);
    return NULL;
}

void agents_close(agents *store)
{
    oa_arena arena = store ? store->arena : (oa_arena){0};
    oa_arena_free(&arena);
}

static const char *path_of(const agents *store, oa_str name, oa_arena *arena)
{
    return oa_str_format(arena, "%s/%.*s.toml", store->folder, OA_STR_ARG(name)).ptr;
}

static bool fail_unknown(oa_str name, oa_error *error)
{
    return oa_fail(error, OA_ERROR_NOT_FOUND, "there is no agent named \"%.*s\"",
                   OA_STR_ARG(oa_utf8_truncate(name, FOLDER_MAX_NAME)));
}

/* The file's name is the agent's, so a file that was copied or renamed needs no edit. */
static oa_json with_name(const oa_json *table, oa_str name, oa_arena *arena)
{
    oa_json_object written = oa_json_members(table);
    oa_json_member *members = OA_NEW_ARRAY(arena, oa_json_member, written.count + 1);
    size_t count = 0;
    members[count++] = (oa_json_member){OA_STR("name"), {.kind = OA_JSON_STRING, .string = oa_str_copy(arena, name)}};
    for (size_t i = 0; i < written.count; i++)
        if (!oa_str_is(written.members[i].key, "name"))
            members[count++] = written.members[i];
    return (oa_json){.kind = OA_JSON_OBJECT, .object = {members, count}};
}

static bool parse_spec(oa_str text, oa_str name, oa_arena *arena, host_agent_spec *spec, oa_error *error)
{
    toml_document document;
    toml_position fault;
    if (toml_parse(text, arena, &document, error)) {
        oa_json named = with_name(document.root, name, arena);
        if (host_agent_spec_from_json(&named, arena, spec, error) && agent_spec_normalize(spec, arena, error))
            return true;
        fault = toml_place_at(&document, error->violations.items[0].path).key;
    } else {
        fault = document.fault;
    }
    return oa_fail_context(error, "agents/%.*s.toml:%d:%d", OA_STR_ARG(name), fault.line, fault.column);
}

/* A link that leads nowhere is a broken spec. Taken for none, a `default` would run with all of the Host's grants. */
static bool is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

static bool load(agents *store, oa_str name, oa_arena *arena, host_agent_spec *spec, oa_error *error)
{
    oa_str text;
    if (oa_file_read(path_of(store, name, arena), TOML_MAX_BYTES, arena, &text, error) &&
        parse_spec(text, name, arena, spec, error))
        return true;
    if (error->kind == OA_ERROR_NOT_FOUND && !is_link(path_of(store, name, arena)))
        return fail_unknown(name, error);
    /* The fault is the file's, not the request's. */
    error->kind = OA_ERROR_CONFLICT;
    return false;
}

bool agents_find(agents *store, oa_str name, oa_arena *arena, host_agent_spec *spec, oa_error *error)
{
    return folder_check_name(name, error) ? load(store, name, arena, spec, error) : fail_unknown(name, error);
}

bool agents_resolve(agents *store, oa_str name, oa_arena *arena, host_agent_spec *spec, oa_error *error)
{
    if (!name.ptr)
        name = OA_STR(AGENT_DEFAULT_NAME);
    if (agents_find(store, name, arena, spec, error))
        return true;
    *spec = (host_agent_spec){.name = name};
    return error->kind == OA_ERROR_NOT_FOUND && oa_str_is(name, AGENT_DEFAULT_NAME);
}

static host_agent_spec broken_spec(oa_str name, const oa_error *fault, oa_arena *arena)
{
    host_agent_spec spec = {.name = name};
    oa_json *message = OA_NEW(arena, oa_json);
    *message = (oa_json){.kind = OA_JSON_STRING, .string = oa_str_copy(arena, oa_cstr(fault->message))};
    OA_APPEND(arena, &spec.extra, (oa_json_entry){OA_STR("error"), message});
    return spec;
}

bool agents_list(agents *store, oa_arena *arena, host_agent_spec_list *specs, oa_error *error)
{
    oa_str_list names;
    if (!folder_list(store->folder, ".toml", arena, &names, error))
        return false;
    *specs = (host_agent_spec_list){0};
    for (size_t i = 0; i < names.count; i++) {
        host_agent_spec spec;
        oa_error fault;
        if (load(store, names.items[i], arena, &spec, &fault))
            OA_APPEND(arena, specs, spec);
        else if (fault.kind != OA_ERROR_NOT_FOUND)
            OA_APPEND(arena, specs, broken_spec(names.items[i], &fault, arena));
    }
    return true;
}

/* Reads the text back, so that `spec` becomes what a later read gives and nothing unreadable is stored. */
static bool render(host_agent_spec *spec, oa_arena *arena, oa_str *text, oa_error *error)
{
    oa_buf out = {.arena = arena};
    if (!agent_spec_normalize(spec, arena, error) || !toml_write(&out, host_agent_spec_to_json(spec, arena), error))
        return false;
    *text = oa_buf_str(&out);
    return parse_spec(*text, spec->name, arena, spec, error);
}

bool agents_create(agents *store, host_agent_spec *spec, oa_arena *arena, oa_error *error)
{
    oa_str text;
    if (!render(spec, arena, &text, error) || !durable_make_folder(store->folder, error))
        return false;
    if (durable_create(path_of(store, spec->name, arena), text, FILE_MODE, error))
        return true;
    if (error->kind == OA_ERROR_CONFLICT)
        oa_error_set(error, OA_ERROR_CONFLICT, "an agent named \"%.*s\" already exists; PUT replaces it",
                     OA_STR_ARG(spec->name));
    return false;
}

bool agents_put(agents *store, oa_str name, host_agent_spec *spec, oa_arena *arena, oa_error *error)
{
    if (!oa_str_equal(name, spec->name))
        return agent_fail_at("/name", "must match the name in the path", arena, error);
    oa_str text;
    return render(spec, arena, &text, error) && durable_make_folder(store->folder, error) &&
           durable_replace(path_of(store, spec->name, arena), text, FILE_MODE, error);
}

bool agents_delete(agents *store, oa_str name, oa_error *error)
{
    if (!folder_check_name(name, error))
        return fail_unknown(name, error);
    oa_arena scratch = {0};
    bool removed = durable_remove(path_of(store, name, &scratch), error);
    oa_arena_free(&scratch);
    return removed || (error->kind == OA_ERROR_NOT_FOUND && fail_unknown(name, error));
}
