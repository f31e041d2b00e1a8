#include "oa/error.h"

#include <errno.h>
#include <stdio.h>

/* Sets the sentence to "FORMAT: tail", or without a tail to FORMAT. The arguments may point into the error. */
OA_PRINTF(3, 0) static void compose(oa_error *error, const char *tail, const char *format, va_list arguments)
{
    char text[2 * sizeof error->message];
    vsnprintf(text, sizeof text, format, arguments);
    size_t length = strlen(text);
    if (*tail)
        snprintf(text + length, sizeof text - length, ": %s", tail);

    oa_str kept = oa_utf8_truncate(oa_cstr(text), sizeof error->message - 1);
    memcpy(error->message, text, kept.len);
    error->message[kept.len] = '\0';
}

static oa_error_kind kind_of_errno(int number)
{
    switch (number) {
    case ENOENT:
    case ENOTDIR:
        return OA_ERROR_NOT_FOUND;
    case EEXIST:
        return OA_ERROR_CONFLICT;
    case EISDIR:
    case ENAMETOOLONG:
        return OA_ERROR_INVALID;
    case ENOSPC:
    case EDQUOT:
        return OA_ERROR_UNAVAILABLE;
    default:
        return OA_ERROR_INTERNAL;
    }
}

void oa_error_set(oa_error *error, oa_error_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error, "", format, arguments);
    va_end(arguments);
    error->kind = kind;
    error->violations = (oa_violation_list){0};
}

void oa_error_set_errno(oa_error *error, const char *format, ...)
{
    int number = errno;
    char cause[128];
    va_list arguments;
    va_start(arguments, format);
    compose(error, strerror_r(number, cause, sizeof cause), format, arguments);
    va_end(arguments);
    error->kind = kind_of_errno(number);
    error->violations = (oa_violation_list){0};
}

void oa_error_set_violations(oa_error *error, oa_violation_list violations)
{
    const oa_violation *first = &violations.items[0];
    oa_str subject = first->path.len > 0 ? oa_utf8_truncate(first->path, 200) : OA_STR("the value");
    oa_error_set(error, OA_ERROR_INVALID, "%.*s %.*s", OA_STR_ARG(subject), OA_STR_ARG(first->message));
    if (violations.count > 1)
        oa_error_set(error, OA_ERROR_INVALID, "%s (and %zu more)", error->message, violations.count - 1);
    error->violations = violations;
}

void oa_error_add_context(oa_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error, error->message, format, arguments);
    va_end(arguments);
}
