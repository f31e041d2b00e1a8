/* Nothing is written unless every lock allows the changes, and no handler's file is ever written over. */
#include "codegen/project/project.h"
#include "codegen/verbs/verbs.h"

#include <stdio.h>
#include <unistd.h>

static const char *unused_path(const project *self, const char *name)
{
    const char *path = oa_str_format(self->arena, "handlers/new/%s.c", name).ptr;
    for (int n = 2; access(project_path(self, "%s", path), F_OK) == 0; n++)
        path = oa_str_format(self->arena, "handlers/new/%s-%d.c", name, n).ptr;
    return path;
}

static void add_skeletons(const project *self, const project_contract *contract, emitter *files)
{
    const emitter *e = &contract->emitter;
    for (size_t i = 0; i < e->api->operations.count; i++) {
        const api_operation *operation = &e->api->operations.items[i];
        if (handlers_lack(self, contract, operation))
            emit_skeleton(e, emit_file(files, unused_path(self, operation->c_name)), operation);
    }
}

static verdict bump(const invocation *call, project *self)
{
    call->sources->quiet = true;
    if (!project_load(self, call->sources, call->project))
        return VERDICT_UNUSABLE;
    emitter files = {.arena = self->arena};
    for (size_t i = 0; i < self->contracts.count; i++) {
        project_contract *contract = &self->contracts.items[i];
        add_skeletons(self, contract, &files);
        if (contract->is_locked && lock_review(self, contract))
            lock_emit(contract, &files);
    }
    if (call->sources->error_count > 0)
        return VERDICT_NO;

    for (size_t i = 0; i < self->contracts.count; i++) {
        const emitter *e = &self->contracts.items[i].emitter;
        if (!write_files(e, project_path(self, "generated/%s", e->api->prefix)))
            return VERDICT_UNUSABLE;
    }
    if (!write_files(&files, project_path(self, ".")))
        return VERDICT_UNUSABLE;
    puts("generated/ is up to date.");
    for (size_t i = 0; i < files.files.count; i++)
        printf("Wrote %s\n", project_path(self, "%s", files.files.items[i]->path));
    return VERDICT_YES;
}

verdict verb_bump(const invocation *call)
{
    project self;
    verdict result = bump(call, &self);
    project_release(&self);
    return result;
}
