#include "engine/canopy/harness/harness.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_SUMMARY 200
#define MAX_TEXT ((size_t)256 << 10)
#define MAX_OPEN_CALLS 256

static const harness *const harnesses[] = {
    [CANOPY_HARNESS_ID_CONIFER] = &conifer_harness,
    [CANOPY_HARNESS_ID_CODEX] = &codex_harness,
    [CANOPY_HARNESS_ID_CLAUDE_CODE] = &claude_code_harness,
};

const harness *harness_of(canopy_harness_id id)
{
    return harnesses[id];
}

static const char *real_program(const char *path, oa_arena *arena)
{
    char real[PATH_MAX];
    struct stat status;
    bool runs = realpath(path, real) && stat(real, &status) == 0 && S_ISREG(status.st_mode) && access(real, X_OK) == 0;
    return runs ? oa_str_copy(arena, oa_cstr(real)).ptr : NULL;
}

/* A relative entry is passed over: it could lead into a folder that a leg has written. */
const char *harness_find_in_path(const char *name, oa_arena *arena)
{
    const char *found = NULL;
    oa_str rest = oa_cstr(getenv("PATH"));
    for (oa_str folder; !found && oa_str_split(&rest, ':', &folder);)
        if (oa_str_starts_with(folder, "/"))
            found = real_program(oa_str_format(arena, "%.*s/%s", OA_STR_ARG(folder), name).ptr, arena);
    return found;
}

const char *harness_locate(const harness *self, oa_str chosen, oa_arena *arena, oa_error *error)
{
    const char *path = chosen.ptr       ? real_program(chosen.ptr, arena)
                       : !self->install ? real_program("/proc/self/exe", arena)
                                        : harness_find_in_path(self->program, arena);
    if (path)
        return path;
    if (chosen.ptr)
        oa_error_set(error, OA_ERROR_NOT_FOUND, "%s is not a program", chosen.ptr);
    else if (self->install)
        oa_error_set(error, OA_ERROR_NOT_FOUND, "%s is not in the Host's PATH; `%s` installs it", self->program,
                     self->install);
    else
        oa_error_set(error, OA_ERROR_NOT_FOUND, "the conifer program has been replaced; restart the Host");
    return NULL;
}

oa_json_list harness_list(oa_arena *arena)
{
    oa_json_list rows = {0};
    for (size_t id = 1; id < OA_COUNT(harnesses); id++) {
        const harness *each = harnesses[id];
        oa_error missing;
        const canopy_harness row = {.id = each->id,
                                    .name = oa_cstr(each->name),
                                    .program = oa_cstr(each->program),
                                    .dialect = each->dialect,
                                    .installed = harness_locate(each, (oa_str){0}, arena, &missing) != NULL,
                                    .install = oa_cstr(each->install)};
        OA_APPEND(arena, &rows, canopy_harness_to_json(&row, arena));
    }
    return rows;
}

void harness_keep(harness_reader *self, oa_str *member, oa_str text)
{
    *member = oa_str_copy(&self->arena, text.ptr ? oa_utf8_truncate(text, MAX_TEXT) : OA_STR(""));
}

static oa_json_entry *find_call(const harness_reader *self, oa_str id)
{
    for (size_t i = 0; i < self->open_calls.count; i++)
        if (oa_str_equal(self->open_calls.items[i].key, id))
            return &self->open_calls.items[i];
    return NULL;
}

bool harness_has_call(const harness_reader *self, oa_str id)
{
    return find_call(self, id) != NULL;
}

void harness_send_call(harness_reader *self, oa_str id, oa_str name, const oa_json *args)
{
    static const oa_json none = {.kind = OA_JSON_OBJECT};
    oa_json *kept = OA_NEW(&self->arena, oa_json);
    kept->kind = OA_JSON_STRING;
    harness_keep(self, &kept->string, name);
    if (self->open_calls.count < MAX_OPEN_CALLS)
        OA_APPEND(&self->arena, &self->open_calls, (oa_json_entry){oa_str_copy(&self->arena, id), kept});
    self->on_event(self->context, &(host_turn_event){.which = HOST_TURN_EVENT_IS_TOOL_CALL,
                                                     .tool_call = {.name = kept->string, .args = args ? args : &none}});
}

/* Its first line, or the start of that. */
static oa_str summarize(oa_str output, bool ok, oa_arena *arena)
{
    oa_str line, rest = oa_str_trim(output);
    if (rest.len == 0)
        return oa_cstr(ok ? "done" : "failed");
    oa_str_split(&rest, '\n', &line);
    return oa_str_format(arena, "%.*s%s", OA_STR_ARG(oa_utf8_truncate(oa_str_trim(line), MAX_SUMMARY)),
                         rest.ptr || line.len > MAX_SUMMARY ? " ..." : "");
}

void harness_send_result(harness_reader *self, oa_str id, bool ok, oa_str output, oa_arena *arena)
{
    oa_json_entry *call = find_call(self, id);
    const host_turn_event event = {
        .which = HOST_TURN_EVENT_IS_TOOL_RESULT,
        .tool_result = {.name = call ? call->value->string : OA_STR("tool"),
                        .ok = ok,
                        .summary = summarize(output, ok, arena)},
    };
    if (call)
        *call = self->open_calls.items[--self->open_calls.count];
    self->on_event(self->context, &event);
}

void harness_reader_free(harness_reader *self)
{
    oa_arena_free(&self->arena);
}
