#include "engine/archive/import/input.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define READ_SIZE ((size_t)64 << 10)

void input_free(input_stream *self)
{
    free(self->buffer);
}

static void blame_packing(struct archive *packed, oa_error *error)
{
    const char *cause = archive_error_string(packed);
    oa_error_set(error, OA_ERROR_INVALID, "cannot unpack it: %s", cause ? cause : "it is damaged");
}

static void make_room(input_stream *self)
{
    if (!self->is_holding && self->start > 0) {
        memmove(self->buffer, self->buffer + self->start, self->end - self->start);
        self->end -= self->start;
        self->start = 0;
    }
    if (self->capacity - self->end >= READ_SIZE)
        return;
    self->capacity = 2 * (self->end + READ_SIZE);
    char *larger = realloc(self->buffer, self->capacity);
    if (!larger)
        abort();
    self->buffer = larger;
}

static void read_more(input_stream *self)
{
    make_room(self);
    char *room = self->buffer + self->end;
    ssize_t count = self->packed ? archive_read_data(self->packed, room, READ_SIZE)
                                 : TEMP_FAILURE_RETRY(read(self->fd, room, READ_SIZE));
    if (count > 0)
        self->end += (size_t)count;
    else if (count < 0 && self->packed)
        blame_packing(self->packed, &self->error);
    else if (count < 0)
        oa_error_set_errno(&self->error, "cannot read it");
    self->has_ended = count <= 0;
}

oa_str input_peek(input_stream *self, size_t count)
{
    while (self->end - self->start < count && !self->has_ended)
        read_more(self);
    return (oa_str){self->buffer ? self->buffer + self->start : "", self->end - self->start};
}

void input_take(input_stream *self, size_t count)
{
    self->start += count;
    self->offset += (int64_t)count;
}

void input_rewind(input_stream *self)
{
    self->start = 0;
    self->offset = 0;
    self->is_holding = false;
}

void input_seek(input_stream *self, int64_t offset)
{
    self->start = self->end = 0;
    self->offset = offset;
    self->has_ended = lseek(self->fd, offset, SEEK_SET) < 0;
    if (self->has_ended)
        oa_error_set_errno(&self->error, "cannot read it");
}

bool input_is_packed(input_stream *self)
{
    enum {
        TAR_MARK_AT = 257
    };
    oa_str head = input_peek(self, 512);
    return oa_str_starts_with(head, "PK\3\4") || oa_str_starts_with(head, "\x28\xB5\x2F\xFD") ||
           oa_str_starts_with(head, "\x1F\x8B") ||
           (oa_str_starts_with(oa_str_slice(head, TAR_MARK_AT, head.len), "ustar") && oa_str_has_nul(head));
}

static la_ssize_t pass_bytes(struct archive *packed, void *context, const void **bytes)
{
    (void)packed;
    oa_str next = input_peek(context, 1);
    input_take(context, next.len);
    *bytes = next.ptr;
    return (la_ssize_t)next.len;
}

/* A ZIP is read best from its directory, which needs a file to seek in. */
static int open_packed(input_stream *self, struct archive *packed)
{
    archive_read_support_format_zip(packed);
    archive_read_support_format_tar(packed);
    archive_read_support_format_raw(packed);
    archive_read_support_format_empty(packed);
    archive_read_support_filter_zstd(packed);
    archive_read_support_filter_gzip(packed);
    if (self->packed)
        return archive_read_open(packed, self, NULL, pass_bytes, NULL);
    input_seek(self, 0);
    return archive_read_open_fd(packed, self->fd, READ_SIZE);
}

static bool visit_entry(input_stream *self, struct archive *packed, struct archive_entry *entry, input_visitor visit,
                        void *context)
{
    if (archive_entry_filetype(entry) != AE_IFREG)
        return true;
    const char *name = archive_format(packed) == ARCHIVE_FORMAT_RAW ? "" : archive_entry_pathname(entry);
    input_stream content = {.packed = packed};
    bool goes_on = visit(context, oa_cstr(name ? name : ""), &content);
    if (content.error.kind && !self->error.kind)
        self->error = content.error;
    input_free(&content);
    return goes_on;
}

void input_unpack(input_stream *self, input_visitor visit, void *context)
{
    struct archive *packed = archive_read_new();
    struct archive_entry *entry;
    int status = open_packed(self, packed);
    while (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
        status = archive_read_next_header(packed, &entry);
        if ((status == ARCHIVE_OK || status == ARCHIVE_WARN) && !visit_entry(self, packed, entry, visit, context))
            status = ARCHIVE_EOF;
    }
    if (status != ARCHIVE_EOF && !self->error.kind)
        blame_packing(packed, &self->error);
    archive_read_free(packed);
}
