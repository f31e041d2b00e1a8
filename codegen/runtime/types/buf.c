#include "oa/buf.h"

#include <stdio.h>

void oa_buf_grow(oa_buf *buf, size_t more)
{
    size_t capacity = buf->capacity > 0 ? buf->capacity * 2 : 64;
    if (capacity <= buf->len + more)
        capacity = buf->len + more + 1;
    buf->data = oa_arena_grow(buf->arena, buf->data, buf->capacity, capacity);
    buf->capacity = capacity;
}

void oa_buf_add_int(oa_buf *buf, int64_t value)
{
    char digits[20];
    size_t start = sizeof digits;
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        digits[--start] = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
    if (value < 0)
        digits[--start] = '-';
    oa_buf_add_bytes(buf, digits + start, sizeof digits - start);
}

void oa_buf_printf(oa_buf *buf, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(buf, format, arguments);
    va_end(arguments);
}

void oa_buf_vprintf(oa_buf *buf, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *end = oa_buf_reserve(buf, 0);
    size_t room = buf->capacity - buf->len;
    int length = vsnprintf(end, room, format, arguments);
    if (length > 0) {
        if ((size_t)length >= room)
            vsnprintf(oa_buf_reserve(buf, (size_t)length), (size_t)length + 1, format, again);
        buf->len += (size_t)length;
    }
    va_end(again);
}

oa_str oa_buf_str(oa_buf *buf)
{
    *oa_buf_reserve(buf, 0) = '\0';
    return (oa_str){buf->data, buf->len};
}
