/*
 * Names are given in a contract's order, so an addition can take one from an older part, or change how that is held.
 * The second half of a lock lists them all, which also holds the generator itself to them.
 */
#include "codegen/emit/surface.h"
#include "codegen/project/project.h"
#include "oa/file.h"

#define NAMES_PATH "contracts/locks/%s.names"
#define HEADING "# What programs may use of the generated code. `conifer-codegen bump` writes this, and only adds.\n"

static oa_str name_in(oa_str line)
{
    oa_str name = {0};
    oa_str_split(&line, ':', &name);
    return name;
}

static void report_loss(sources *from, position at, oa_str line, const surface_name *successor)
{
    const char *mend = "programs rely on it, so undo the edit, or give what is new another name or a later place";
    if (successor)
        sources_error(from, successor->at, "generated code had `%.*s`, and would have `%s`; %s", OA_STR_ARG(line),
                      successor->line.ptr, mend);
    else
        sources_error_at(from, at, "generated code would lose `%.*s`; %s", OA_STR_ARG(line), mend);
}

bool names_review(const project *self, project_contract *contract)
{
    const char *path = project_path(self, NAMES_PATH, contract->emitter.api->prefix);
    oa_str rest;
    oa_error error;
    if (!oa_file_read_text(path, SOURCES_MAX_FILE_SIZE, self->arena, &rest, &error))
        return error.kind == OA_ERROR_NOT_FOUND || sources_error_at(self->sources, contract->at, "%s", error.message);

    surface current = surface_of(&contract->emitter);
    table by_line = {.arena = self->arena};
    table by_name = {.arena = self->arena};
    for (const surface_name *own = current.items; own < current.items + current.count; own++) {
        table_add(&by_line, NULL, own->line, own);
        table_add(&by_name, NULL, name_in(own->line), own);
    }
    table kept = {.arena = self->arena};
    position at = sources_start_of(self->sources, path);
    for (oa_str line; oa_str_split(&rest, '\n', &line); at.line++) {
        line = oa_str_trim(line);
        if (table_get(&by_line, NULL, line))
            table_add(&kept, NULL, line, self);
        else if (line.len > 0 && line.ptr[0] != '#')
            report_loss(self->sources, at, line, table_get(&by_name, NULL, name_in(line)));
    }
    return kept.count < by_line.count;
}

void names_emit(project_contract *contract, emitter *files)
{
    surface current = surface_of(&contract->emitter);
    oa_buf *out = emit_file(files, oa_str_format(files->arena, NAMES_PATH, contract->emitter.api->prefix).ptr);
    oa_buf_puts(out, HEADING);
    for (size_t i = 0; i < current.count; i++)
        oa_buf_printf(out, "%s\n", current.items[i].line.ptr);
}
