/*
 * The one error convention: a function that can fail takes an `oa_error *` last, and returns false (or NULL) after
 * filling it with a kind and a sentence. On success the error is left alone.
 */
#ifndef OA_ERROR_H
#define OA_ERROR_H

#include "oa/str.h"

OA_BEGIN_DECLS

typedef enum oa_error_kind {
    OA_ERROR_NONE,
    OA_ERROR_INVALID,         /* the input is wrong */
    OA_ERROR_UNAUTHENTICATED, /* a credential is missing or wrong */
    OA_ERROR_DENIED,          /* the caller may not do this */
    OA_ERROR_NOT_FOUND,
    OA_ERROR_CONFLICT, /* not possible in the present state */
    OA_ERROR_TOO_LARGE,
    OA_ERROR_BUSY,        /* a bounded resource is full; try later */
    OA_ERROR_UNAVAILABLE, /* something that this depends on is missing or down */
    OA_ERROR_CANCELLED,
    OA_ERROR_INTERNAL,
} oa_error_kind;

/* One way in which a value breaks its schema. `path` is a JSON pointer. */
typedef struct oa_violation {
    oa_str path;
    oa_str message;
} oa_violation;

typedef struct oa_violation_list {
    OA_LIST_OF(oa_violation);
} oa_violation_list;

typedef struct oa_error {
    oa_error_kind kind;
    char message[512];
    oa_violation_list violations; /* in the arena that the failed call was given */
} oa_error;

/* Replaces the whole error. The arguments may point into it. */
OA_PRINTF(3, 4) void oa_error_set(oa_error *error, oa_error_kind kind, const char *format, ...);

/* Appends ": " and errno's text to the sentence, and takes the kind from errno. */
OA_PRINTF(2, 3) void oa_error_set_errno(oa_error *error, const char *format, ...);

/* An OA_ERROR_INVALID whose sentence quotes the first of `violations`, of which there is at least one. */
void oa_error_set_violations(oa_error *error, oa_violation_list violations);

/* Puts "context: " before the sentence, and keeps the rest. */
OA_PRINTF(2, 3) void oa_error_add_context(oa_error *error, const char *format, ...);

/* For `return oa_fail(error, kind, ...)`. They are macros so that a compiler sees the false. */
#define oa_fail(...) (oa_error_set(__VA_ARGS__), false)
#define oa_fail_errno(...) (oa_error_set_errno(__VA_ARGS__), false)
#define oa_fail_context(...) (oa_error_add_context(__VA_ARGS__), false)

OA_END_DECLS

#endif
