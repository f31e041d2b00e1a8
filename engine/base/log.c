#include "engine/base/log.h"

#include "engine/base/timestamp.h"
#include "engine/text/text.h"
#include "oa/buf.h"
#include "oa/file.h"

#include <time.h>
#include <unistd.h>

#define MAX_MESSAGE_BYTES 2000

OA_PRINTF(2, 0) static void write_line(const char *label, const char *format, va_list arguments)
{
    oa_arena arena = {0};
    oa_buf message = {.arena = &arena};
    oa_buf_vprintf(&message, format, arguments);
    oa_str safe = text_for_log(oa_utf8_truncate(oa_buf_str(&message), MAX_MESSAGE_BYTES), &arena);
    safe = oa_utf8_truncate(safe, MAX_MESSAGE_BYTES);
    oa_str now = timestamp_format(time(NULL) * 1000, &arena);
    oa_file_write_fd(STDERR_FILENO, oa_str_format(&arena, "%s %s%.*s\n", now.ptr, label, OA_STR_ARG(safe)));
    oa_arena_free(&arena);
}

void log_info(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line("", format, arguments);
    va_end(arguments);
}

void log_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line("warning: ", format, arguments);
    va_end(arguments);
}

void log_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line("error: ", format, arguments);
    va_end(arguments);
}
