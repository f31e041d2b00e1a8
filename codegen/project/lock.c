/* A lock is a contract without its prose, so `diff` reads it like any other. */
#include "codegen/diff/diff.h"
#include "codegen/model/wire.h"
#include "codegen/project/project.h"

#include <unistd.h>

#define LOCK_PATH "contracts/locks/%s.json"

const char *lock_path(const project *self, const project_contract *contract)
{
    return project_path(self, LOCK_PATH, contract->emitter.api->prefix);
}

void lock_emit(project_contract *contract, emitter *files)
{
    const api *current = contract->emitter.api;
    oa_json wire = wire_of_contract(current->sources, current->root);
    oa_buf *out = emit_file(files, oa_str_format(files->arena, LOCK_PATH, current->prefix).ptr);
    oa_json_write_indented(out, &wire);
    oa_buf_putc(out, '\n');
    names_emit(contract, files);
}

static const char *version_of(const api *contract)
{
    return contract->version.ptr ? contract->version.ptr : "";
}

static bool review(sources *from, const api *locked, const api *current)
{
    change_list changes = diff_contracts(locked, current);
    int order = strverscmp(version_of(current), version_of(locked));
    const char *version = sources_quote(from, oa_cstr(version_of(locked)));
    for (size_t i = 0; i < changes.count; i++) {
        const change *found = changes.items[i];
        if (found->impact >= IMPACT_RENAMING)
            sources_error(from, found->at, "%s; a locked contract only grows, so undo this in %s",
                          diff_describe(found, from->arena), current->file_name);
        else if (order <= 0)
            sources_error(from, found->at, "%s; raise info.version above %s in %s, and run `conifer-codegen bump`",
                          diff_describe(found, from->arena), version, current->file_name);
    }
    if (order < 0)
        sources_error(from, oa_json_get(current->root, "info"), "the version has gone back; raise it to %s or more",
                      version);
    return order > 0;
}

bool lock_review(const project *self, project_contract *contract)
{
    const char *path = lock_path(self, contract);
    if (access(path, F_OK) != 0)
        return true;
    size_t errors_before = self->sources->error_count;
    api *locked = api_load_whole(self->sources, path);
    api *current = api_load_whole(self->sources, contract->path);
    bool waits = locked && current && review(self->sources, locked, current);
    api_release(locked);
    api_release(current);
    /* A change that is refused already would be reported again for each name that it touches. */
    if (self->sources->error_count == errors_before)
        waits |= names_review(self, contract);
    return waits;
}
