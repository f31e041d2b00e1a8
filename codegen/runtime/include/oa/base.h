/* What every runtime header needs. */
#ifndef OA_BASE_H
#define OA_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#ifdef __cplusplus
#define OA_BEGIN_DECLS extern "C" {
#define OA_END_DECLS }
#else
#define OA_BEGIN_DECLS
#define OA_END_DECLS
#endif
/* clang-format on */

#define OA_PRINTF(format_index, first_argument) __attribute__((format(printf, format_index, first_argument)))
#define OA_NEVER_NULL __attribute__((returns_nonnull))
#define OA_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
