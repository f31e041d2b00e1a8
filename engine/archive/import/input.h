/* A stream of bytes that can be looked at before they are taken: a file, or one that is packed in another. */
#ifndef ENGINE_ARCHIVE_IMPORT_INPUT_H
#define ENGINE_ARCHIVE_IMPORT_INPUT_H

#include "oa/error.h"

#include <sys/types.h>

typedef struct input_stream {
    int fd;
    void *packed; /* libarchive's reader, if the bytes come from it instead */
    char *buffer;
    size_t capacity;
    size_t start; /* of the bytes not yet taken */
    size_t end;
    int64_t offset;  /* of `start`, in the stream */
    bool is_holding; /* keeps what is taken, for input_rewind() */
    bool has_ended;
    oa_error error; /* why it ended early, if it has a kind */
} input_stream;

/* Start one as `input_stream in = {.fd = fd}`. The descriptor stays the caller's. */
void input_free(input_stream *self);

/* The bytes not yet taken: at least `count`, unless the stream ends first. They hold until the next peek. */
oa_str input_peek(input_stream *self, size_t count);

void input_take(input_stream *self, size_t count);

/* Goes back to the first byte, of a stream that has been holding since then, and stops holding. */
void input_rewind(input_stream *self);

/* Only for a file that is not packed. */
void input_seek(input_stream *self, int64_t offset);

/* Whether it starts as a ZIP, tar, zstd or gzip file does. */
bool input_is_packed(input_stream *self);

/* `name` is empty for what is only compressed. False stops the walk. */
typedef bool (*input_visitor)(void *context, oa_str name, input_stream *content);

/* Visits each file that is packed in this one. A fault is left in `self->error`. */
void input_unpack(input_stream *self, input_visitor visit, void *context);

#endif
