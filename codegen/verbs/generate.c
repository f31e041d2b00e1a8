#include "codegen/verbs/verbs.h"
#include "oa/file.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static bool check_prefix(const char *prefix)
{
    if (!prefix)
        return true;
    bool is_identifier =
        islower((unsigned char)*prefix) && !prefix[strspn(prefix, "abcdefghijklmnopqrstuvwxyz0123456789_")];
    if (!is_identifier)
        return complain("--prefix takes a lower-case letter, and then letters, digits and underscores");
    return (strcmp(prefix, "oa") != 0 && strncmp(prefix, "oa_", 3) != 0) || complain("the prefix oa is the runtime's");
}

/* One operationId to a line. A # starts a comment. */
static bool read_unbuilt(const char *path, oa_arena *arena, oa_str_list *ids)
{
    oa_str text;
    oa_error error;
    if (!oa_file_read(path, SOURCES_MAX_FILE_SIZE, arena, &text, &error))
        return complain("%s", error.message);
    text = oa_str_skip_bom(text);
    for (oa_str line, id; oa_str_split(&text, '\n', &line) && oa_str_split(&line, '#', &id);)
        OA_APPEND(arena, ids, oa_str_trim(id));
    return true;
}

bool generate_in_memory(const invocation *call, emitter *e)
{
    *e = (emitter){.arena = call->sources->arena};
    if (!check_prefix(call->prefix) || (call->unbuilt && !read_unbuilt(call->unbuilt, e->arena, &e->unbuilt)))
        return false;
    e->api = api_load(call->sources, call->operands[0]);
    if (!e->api || (call->fixtures && !fixtures_load(e->api, call->fixtures, &e->fixtures)))
        return false;
    api_name(e->api, call->prefix);
    emit_all(e);
    return call->sources->error_count == 0;
}

/* Through a rename, so that a compiler running meanwhile never reads half a file. */
static bool replace_file(const char *path, oa_str text, oa_arena *arena, oa_error *error)
{
    const char *folder = oa_str_copy(arena, (oa_str){path, (size_t)(strrchr(path, '/') - path)}).ptr;
    const char *draft = oa_str_format(arena, "%s/.draft-%d", folder, (int)getpid()).ptr;
    if (!oa_file_make_folders(folder, 0777, error))
        return false;
    int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0)
        return oa_fail_errno(error, "cannot write %s", path);
    bool written = oa_file_write_fd(fd, text);
    if (close(fd) == 0 && written && rename(draft, path) == 0)
        return true;
    oa_error_set_errno(error, "cannot write %s", path);
    unlink(draft);
    return false;
}

bool write_files(const emitter *e, const char *folder)
{
    for (size_t i = 0; i < e->files.count; i++) {
        const char *path = oa_str_format(e->arena, "%s/%s", folder, e->files.items[i]->path).ptr;
        oa_str text = oa_buf_str(&e->files.items[i]->text);
        oa_str before;
        oa_error error;
        bool is_current = oa_file_read(path, text.len, e->arena, &before, &error) && oa_str_equal(before, text);
        if (!is_current && !replace_file(path, text, e->arena, &error))
            return complain("%s", error.message);
    }
    return true;
}

verdict verb_generate(const invocation *call)
{
    emitter e;
    bool done = generate_in_memory(call, &e) && write_files(&e, call->out);
    api_release(e.api);
    return done ? VERDICT_YES : VERDICT_UNUSABLE;
}
