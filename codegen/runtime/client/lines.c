#include "oa/http.h"

static bool deliver(oa_lines *lines, oa_error *error)
{
    oa_str line = oa_buf_str(&lines->partial);
    lines->partial.len = 0;
    if (oa_str_ends_with(line, "\r"))
        line.len--;
    return lines->on_line(lines->context, line, error);
}

bool oa_lines_feed(oa_lines *lines, oa_str bytes, oa_error *error)
{
    size_t limit = lines->max_line ? lines->max_line : OA_HTTP_DEFAULT_MAX_BODY;
    while (bytes.len > 0) {
        const char *end = memchr(bytes.ptr, '\n', bytes.len);
        size_t count = end ? (size_t)(end - bytes.ptr) : bytes.len;
        if (count > limit - lines->partial.len)
            return oa_fail(error, OA_ERROR_TOO_LARGE, "a line of the reply is longer than %zu bytes", limit);
        oa_buf_add_bytes(&lines->partial, bytes.ptr, count);
        if (end && !deliver(lines, error))
            return false;
        bytes = oa_str_slice(bytes, count + 1, bytes.len);
    }
    return true;
}

bool oa_lines_finish(oa_lines *lines, oa_error *error)
{
    return lines->partial.len == 0 || deliver(lines, error);
}
