/* generated/ against what the contracts would generate now. */
#include "codegen/project/project.h"
#include "oa/file.h"

#define MEND "run `conifer-codegen bump`, and commit the result"

static const char *output_path(const project *self, const emitter *e, const output_file *file)
{
    return project_path(self, "generated/%s/%s", e->api->prefix, file->path);
}

static void check_output(const project *self, const project_contract *contract, output_file *file)
{
    const char *path = output_path(self, &contract->emitter, file);
    oa_str wanted = oa_buf_str(&file->text);
    oa_str found;
    oa_error error;
    if (!oa_file_read(path, SIZE_MAX / 2, self->arena, &found, &error)) {
        sources_error_at(self->sources, contract->at, "%s; " MEND, error.message);
        return;
    }
    if (oa_str_equal(found, wanted))
        return;
    position at = sources_start_of(self->sources, path);
    for (size_t i = 0; i < found.len && i < wanted.len && found.ptr[i] == wanted.ptr[i]; i++)
        at.line += found.ptr[i] == '\n';
    sources_error_at(self->sources, at, "from here on, this is not what %s generates; " MEND, contract->path);
}

/* None while any contract's files are unknown. */
static oa_str_list find_strays(const project *self)
{
    table wanted = {.arena = self->arena};
    for (size_t i = 0; i < self->contracts.count; i++) {
        const emitter *e = &self->contracts.items[i].emitter;
        if (e->files.count == 0)
            return (oa_str_list){0};
        for (size_t j = 0; j < e->files.count; j++)
            table_add(&wanted, NULL, oa_cstr(output_path(self, e, e->files.items[j])), e);
    }
    oa_str_list found = project_find_files(self, "generated", "");
    oa_str_list strays = {0};
    for (size_t i = 0; i < found.count; i++)
        if (!table_get(&wanted, NULL, found.items[i]))
            OA_APPEND(self->arena, &strays, found.items[i]);
    return strays;
}

void outputs_check(const project *self)
{
    for (size_t i = 0; i < self->contracts.count; i++) {
        const project_contract *contract = &self->contracts.items[i];
        for (size_t j = 0; j < contract->emitter.files.count; j++)
            check_output(self, contract, contract->emitter.files.items[j]);
    }
    oa_str_list strays = find_strays(self);
    for (size_t i = 0; i < strays.count; i++)
        sources_error_at(self->sources, sources_start_of(self->sources, strays.items[i].ptr),
                         "no contract in %s generates this file; delete it", PROJECT_INDEX);
}
