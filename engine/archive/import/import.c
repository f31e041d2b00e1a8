/* Imports files: finds them, passes over those that have not changed, and unpacks those that hold others. */
#include "engine/archive/import/internal.h"
#include "engine/archive/import/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* An export may be a ZIP of ZIPs, and a log in one may be compressed. */
#define MAX_PACKING_DEPTH 3

#define NO_CONVERSATION "it holds no conversation of Claude Code, Codex, Gemini CLI, ChatGPT or Claude.ai"

typedef struct found_file {
    oa_str path;
    int64_t size;
    size_t operand;
    bool is_in_folder;
} found_file;

typedef struct job {
    batch work;
    const import_request *request;
    oa_arena arena;
    struct {
        OA_LIST_OF(found_file);
    } files;
    size_t operand;
    bool is_in_folder;
    bool *is_explained; /* for each path of the request: it held a conversation, or a failure says why not */
} job;

static void report_failure(job *self, oa_str path, oa_str cause)
{
    oa_arena *arena = self->work.arena;
    OA_APPEND(arena, &self->work.report->failures,
              (intake_failure){.path = oa_str_copy(arena, path), .error = oa_str_copy(arena, cause)});
    self->is_explained[self->operand] = true;
}

static void report_errno(job *self, const char *path)
{
    if (errno != ENOENT || !self->request->is_following)
        report_failure(self, oa_cstr(path), oa_cstr(strerror(errno)));
}

static void list_file(void *context, const char *path, const struct stat *status)
{
    job *self = context;
    if (!status) {
        report_errno(self, path);
    } else if (S_ISDIR(status->st_mode)) {
        self->is_in_folder = true;
    } else if (S_ISREG(status->st_mode)) {
        OA_APPEND(
            &self->arena, &self->files,
            (found_file){oa_str_copy(&self->arena, oa_cstr(path)), status->st_size, self->operand, self->is_in_folder});
        self->work.total_bytes += status->st_size;
    }
}

typedef struct packing {
    batch *work;
    oa_str name;
    int depth;
} packing;

static bool read_content(void *context, oa_str name, input_stream *content)
{
    const packing *outer = context;
    batch *work = outer->work;
    packing inner = {.work = work, .name = name.len > 0 ? name : outer->name, .depth = outer->depth + 1};
    if (input_is_packed(content)) {
        if (inner.depth <= MAX_PACKING_DEPTH)
            input_unpack(content, read_content, &inner);
    } else {
        stream_import(work, content, inner.name);
    }
    if (content->error.kind && name.len > 0)
        oa_error_add_context(&content->error, "%.*s", OA_STR_ARG(name));
    if (work->only_looks)
        return !work->source->origin.ptr;
    return !work->error.kind && !work->is_overtaken && (!batch_is_due(work) || batch_commit(work));
}

static int64_t modified_ns(const struct stat *status)
{
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * 1000000000 + (uint64_t)status->st_mtim.tv_nsec);
}

/* It counts as read only once all of it is committed. */
static void read_file(batch *work, const struct stat *status, oa_arena *arena)
{
    source *file = work->source;
    input_stream in = {.fd = work->fd};
    input_seek(&in, 0);
    work->file_size = status->st_size;
    work->is_overtaken = false;
    file->size = -1;
    source_clear_loose_skips(work);
    read_content(&(packing){.work = work, .name = file->path}, OA_STR(""), &in);
    input_free(&in);
    if (work->error.kind || work->is_overtaken)
        return;
    file->size = status->st_size;
    file->modified_ns = modified_ns(status);
    file->error = in.error.kind ? oa_str_copy(arena, oa_cstr(in.error.message)) : (oa_str){0};
    if (file->id || in.error.kind)
        source_save(work);
}

static void update_source(job *self, oa_str path, const struct stat *status)
{
    batch *work = &self->work;
    oa_arena arena = {0};
    source file;
    bool is_unchanged;
    work->source = &file;
    do {
        file = source_load(batch_db(work), path, &arena);
        is_unchanged = file.size == status->st_size && file.modified_ns == modified_ns(status) && !file.error.ptr;
        if (!is_unchanged)
            read_file(work, status, &arena);
    } while (!is_unchanged && work->is_overtaken && !work->error.kind);
    work->is_overtaken = false;
    work->source = NULL;

    if (file.error.ptr)
        report_failure(self, path, file.error);
    if (file.origin.ptr)
        ++*(is_unchanged ? &work->report->unchanged_files : &work->report->files);
    else if (!file.error.ptr)
        work->report->other_files++;
    self->is_explained[self->operand] |= file.origin.ptr != NULL;
    oa_arena_free(&arena);
}

static void import_file(job *self, const found_file *file)
{
    batch *work = &self->work;
    struct stat status;
    self->operand = file->operand;
    work->is_asked_for = !file->is_in_folder;
    work->fd = open(file->path.ptr, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (work->fd < 0 || fstat(work->fd, &status) != 0)
        report_errno(self, file->path.ptr);
    else
        update_source(self, file->path, &status);
    if (work->fd >= 0)
        close(work->fd);
    work->done_bytes += file->size;
    batch_show_progress(work, 0);
}

static oa_str why_fruitless(oa_str path)
{
    struct stat status;
    bool is_pipe = stat(path.ptr, &status) == 0 && S_ISFIFO(status.st_mode);
    return oa_cstr(is_pipe ? "it is a pipe: save it to a file, and import that" : NO_CONVERSATION);
}

bool import_paths(archive *store, const import_request *request, oa_arena *arena, intake_report *report,
                  oa_error *error)
{
    oa_str_list paths = request->paths;
    job self = {.work = batch_start(store, arena, report), .request = request};
    self.work.progress = request->progress;
    self.is_explained = OA_NEW_ARRAY(&self.arena, bool, paths.count);
    for (self.operand = 0; self.operand < paths.count; self.operand++) {
        self.is_in_folder = request->is_following;
        walk_tree(store, paths.items[self.operand].ptr, list_file, &self);
    }

    for (size_t i = 0; i < self.files.count && !self.work.error.kind; i++) {
        import_file(&self, &self.files.items[i]);
        if (batch_is_due(&self.work))
            batch_commit(&self.work);
    }
    batch_commit(&self.work);
    for (self.operand = 0; self.operand < paths.count && !request->is_following; self.operand++)
        if (!self.is_explained[self.operand] && !self.work.error.kind)
            report_failure(&self, paths.items[self.operand], why_fruitless(paths.items[self.operand]));
    oa_arena_free(&self.arena);
    return batch_finish(&self.work, error);
}

static void inspect_file(void *context, const char *path, const struct stat *status)
{
    batch *work = context;
    if (!status || !S_ISREG(status->st_mode) || work->source->origin.ptr)
        return;
    input_stream in = {.fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
    if (in.fd < 0)
        return;
    read_content(&(packing){.work = work, .name = oa_cstr(path)}, OA_STR(""), &in);
    if (in.error.kind)
        work->error = in.error;
    input_free(&in);
    close(in.fd);
}

bool import_inspect(const archive *store, oa_str path, oa_str *origin, oa_error *error)
{
    source file = {0};
    batch work = {.source = &file, .only_looks = true};
    walk_tree(store, path.ptr, inspect_file, &work);
    oa_arena_free(&work.scratch);
    *origin = file.origin;
    return origin->ptr ||
           oa_fail(error, OA_ERROR_INVALID, "%s: %s", path.ptr, work.error.kind ? work.error.message : NO_CONVERSATION);
}

bool import_work(archive *store, const transcripts_work *works, size_t count, int64_t position, oa_error *error)
{
    oa_arena arena = {0};
    intake_report report;
    batch work = batch_start(store, &arena, &report);
    source host = source_load(batch_db(&work), OA_STR(IMPORT_HOST_SOURCE), &arena);
    host.origin = oa_cstr(host_format.origin);
    host.read_lines = position;
    work.source = &host;
    source_save(&work);
    for (size_t i = 0; i < count; i++, oa_arena_reset(&work.scratch))
        stream_import_conversation(&work, &host_format, transcripts_work_encode(&works[i], &work.scratch));
    bool imported = batch_finish(&work, error);
    oa_arena_free(&arena);
    return imported;
}
