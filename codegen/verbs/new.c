/* A new project holds its own copy of the contract, with every file that the contract refers to. */
#include "codegen/emit/c.h"
#include "codegen/verbs/verbs.h"
#include "oa/file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *real_path(const emitter *e, const source_file *file)
{
    char real[PATH_MAX];
    return c_format(e, "%s", realpath(file->path, real) ? real : file->path);
}

/* The length of the folder that holds all the files, with its slash. */
static size_t shared_folder_length(const emitter *e)
{
    const sources *from = e->api->sources;
    const char *first = real_path(e, from->files.items[0]);
    size_t length = strlen(first);
    for (size_t i = 0; i < from->files.count; i++) {
        const char *other = from->files.items[i]->root ? real_path(e, from->files.items[i]) : first;
        while (length > 0 && (first[length - 1] != '/' || strncmp(first, other, length) != 0))
            length--;
    }
    return length;
}

/* The index parts its words at spaces, and CMake gives a meaning to much else. Nothing refers to this file by name. */
static const char *name_plainly(const emitter *e, const char *contract)
{
    char *plain = (char *)c_format(e, "%s", contract);
    for (char *next = basename(plain); *next; next++)
        if (!strchr("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-", *next))
            *next = '_';
    return plain;
}

/* Gives the contract's path within contracts/, or NULL. */
static const char *copy_contract(emitter *e)
{
    const sources *from = e->api->sources;
    size_t skipped = shared_folder_length(e);
    const char *copy = name_plainly(e, real_path(e, from->files.items[0]) + skipped);
    e->api->file_name = basename(copy);
    for (size_t i = 0; i < from->files.count; i++) {
        if (!from->files.items[i]->root)
            continue;
        const char *path = real_path(e, from->files.items[i]);
        oa_str text;
        oa_error error;
        if (!oa_file_read(path, SOURCES_MAX_FILE_SIZE, e->arena, &text, &error)) {
            complain("%s", error.message);
            return NULL;
        }
        oa_buf_add(emit_file(e, c_format(e, "contracts/%s", i == 0 ? copy : path + skipped)), text);
    }
    return copy;
}

static bool is_free(const emitter *e, const char *folder)
{
    for (size_t i = 0; i < e->files.count; i++) {
        const char *path = c_format(e, "%s/%s", folder, e->files.items[i]->path);
        oa_str found;
        oa_error error;
        bool is_same = oa_file_read(path, SOURCES_MAX_FILE_SIZE, e->arena, &found, &error) &&
                       oa_str_equal(found, oa_buf_str(&e->files.items[i]->text));
        if (!is_same && access(path, F_OK) == 0)
            return complain("%s exists already; choose another folder, or use `bump` to update a project", path);
    }
    return true;
}

static bool create(const invocation *call, api *contract)
{
    if (contract->operations.count == 0)
        return complain("%s has no operations to serve; `generate` writes its types", call->operands[0]);
    emitter own = {.api = contract, .arena = contract->arena};
    emitter generated = own;
    api_name(contract, call->prefix);
    const char *copy = copy_contract(&own);
    if (!copy)
        return false;
    emit_project(&own, copy);
    emit_all(&generated);
    return call->sources->error_count == 0 && is_free(&own, call->out) && write_files(&own, call->out) &&
           write_files(&generated, c_format(&own, "%s/generated/%s", call->out, contract->prefix));
}

verdict verb_new(const invocation *call)
{
    api *contract = check_prefix(call->prefix) ? api_load(call->sources, call->operands[0]) : NULL;
    bool done = contract && create(call, contract);
    if (done)
        printf("Wrote a project with %zu handlers to fill in. %s/README.md says how to build it.\n",
               contract->operations.count, call->out);
    api_release(contract);
    return done ? VERDICT_YES : VERDICT_UNUSABLE;
}
