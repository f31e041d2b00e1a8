#include "engine/model/pull/download.h"

#include "engine/model/pull/checksum.h"
#include "oa/file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#define MAX_TRIES 20

typedef struct download {
    hub *source;
    const hub_file *file;
    const char *path;
    int fd;
    checksum sum;
    pull_step step; /* `done` is the length of the file */
} download;

static void count_bytes(download *self, oa_str bytes)
{
    checksum_add(&self->sum, bytes);
    pull_progress_advance(self->source->progress, &self->step, (int64_t)bytes.len);
}

static bool start_over(download *self, oa_error *error)
{
    checksum_restart(&self->sum);
    self->step.done = 0;
    return ftruncate(self->fd, 0) == 0 || oa_fail_errno(error, "cannot write %s", self->path);
}

static bool read_existing(download *self, oa_error *error)
{
    char block[1 << 16];
    for (ssize_t count; (count = read(self->fd, block, sizeof block)) != 0;) {
        if (count < 0)
            return oa_fail_errno(error, "cannot read %s", self->path);
        if (self->step.done + count > self->step.total)
            return start_over(self, error);
        count_bytes(self, (oa_str){block, (size_t)count});
    }
    return true;
}

/* A server may ignore a range, and send everything. */
static bool on_head(void *context, const oa_http_reply *reply, oa_error *error)
{
    return reply->status != 200 || start_over(context, error);
}

static bool on_body(void *context, oa_str bytes, oa_error *error)
{
    download *self = context;
    if ((int64_t)bytes.len > self->step.total - self->step.done)
        return oa_fail(error, OA_ERROR_INVALID, "the hub sent more than the %" PRId64 " bytes that it listed",
                       self->step.total);
    if (!oa_file_write_fd(self->fd, bytes))
        return oa_fail_errno(error, "cannot write %s", self->path);
    count_bytes(self, bytes);
    return true;
}

static bool ask_for_rest(download *self, oa_error *error)
{
    hub *source = self->source;
    oa_http_request request = hub_file_request(source, self->file);
    request.context = self;
    request.on_head = on_head;
    request.on_body = on_body;
    if (self->step.done > 0)
        oa_http_header_add(source->arena, &request.headers, "Range",
                           oa_str_format(source->arena, "bytes=%" PRId64 "-", self->step.done));
    oa_http_reply reply;
    if (!oa_http_send(source->http, &request, source->arena, &reply, error))
        return false;
    if (reply.status != 200 && reply.status != 206)
        return hub_fail(source, &reply, error);
    return self->step.done == self->step.total || oa_fail(error, OA_ERROR_UNAVAILABLE, "the hub's answer ended early");
}

/* A broken connection is tried again at once, for as long as each try gets further. */
static bool fetch_rest(download *self, oa_error *error)
{
    self->step.action = "Downloading";
    for (int tries = 1; self->step.done < self->step.total; tries++) {
        int64_t before = self->step.done;
        if (ask_for_rest(self, error))
            break;
        if (error->kind != OA_ERROR_UNAVAILABLE || self->step.done == 0)
            return false;
        if (self->step.done <= before || tries == MAX_TRIES)
            return oa_fail(error, error->kind, "%s; pull again to go on from %" PRId64 "%%", error->message,
                           100 * self->step.done / self->step.total);
    }
    return true;
}

static bool fetch_checked(download *self, oa_error *error)
{
    for (bool resumed = self->step.done > 0;; resumed = false) {
        if (!fetch_rest(self, error))
            return false;
        if (checksum_matches(&self->sum))
            return fsync(self->fd) == 0 || oa_fail_errno(error, "cannot write %s", self->path);
        if (!start_over(self, error))
            return false;
        if (!resumed)
            return oa_fail(error, OA_ERROR_INVALID, "what arrived does not match the hub's checksum, and is discarded");
    }
}

static bool open_and_fetch(download *self, oa_error *error)
{
    if (!checksum_is_valid(self->file->checksum))
        return oa_fail(error, OA_ERROR_DENIED,
                       "the hub gives no checksum; if the model is gated, accept its terms there and set HF_TOKEN");
    if ((self->fd = open(self->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) < 0)
        return oa_fail_errno(error, "cannot create %s", self->path);
    checksum_open(&self->sum, self->file->checksum, self->file->size);
    bool fetched = read_existing(self, error) && fetch_checked(self, error);
    checksum_close(&self->sum);
    close(self->fd);
    return fetched;
}

bool download_file(hub *source, const hub_file *file, const char *path, oa_error *error)
{
    download self = {.source = source, .file = file, .path = path};
    self.step = (pull_step){.action = "Checking", .subject = file->path.ptr, .total = file->size};
    return open_and_fetch(&self, error) || oa_fail_context(error, "%s", file->path.ptr);
}
