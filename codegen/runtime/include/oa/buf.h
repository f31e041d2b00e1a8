/* A growing string in an arena. Start one as `oa_buf buf = {.arena = arena}`. */
#ifndef OA_BUF_H
#define OA_BUF_H

#include "oa/str.h"

OA_BEGIN_DECLS

typedef struct oa_buf {
    oa_arena *arena;
    char *data;
    size_t len;
    size_t capacity;
} oa_buf;

/* The slow half of oa_buf_reserve(). */
void oa_buf_grow(oa_buf *buf, size_t more);

/* Makes room for `more` bytes and a NUL, and returns where they go. The caller adds what it wrote to `len`. */
static inline char *oa_buf_reserve(oa_buf *buf, size_t more)
{
    if (!buf->data || buf->capacity - buf->len <= more)
        oa_buf_grow(buf, more);
    return buf->data + buf->len;
}

static inline void oa_buf_add_bytes(oa_buf *buf, const void *bytes, size_t count)
{
    if (count > 0)
        memcpy(oa_buf_reserve(buf, count), bytes, count);
    buf->len += count;
}

static inline void oa_buf_add(oa_buf *buf, oa_str text)
{
    oa_buf_add_bytes(buf, text.ptr, text.len);
}

static inline void oa_buf_puts(oa_buf *buf, const char *text)
{
    oa_buf_add_bytes(buf, text, strlen(text));
}

static inline void oa_buf_putc(oa_buf *buf, char byte)
{
    *oa_buf_reserve(buf, 1) = byte;
    buf->len++;
}

void oa_buf_add_int(oa_buf *buf, int64_t value);
OA_PRINTF(2, 3) void oa_buf_printf(oa_buf *buf, const char *format, ...);
OA_PRINTF(2, 0) void oa_buf_vprintf(oa_buf *buf, const char *format, va_list arguments);

/* The text so far, NUL-terminated and never absent. */
oa_str oa_buf_str(oa_buf *buf);

OA_END_DECLS

#endif
