/*
 * The Host's log: lines on standard error, each in one write, so any thread may log. Control characters are escaped,
 * so an argument cannot forge a line or drive the terminal. A line is cut at 2,000 bytes. Never log a secret.
 */
#ifndef ENGINE_BASE_LOG_H
#define ENGINE_BASE_LOG_H

#include "oa/base.h"

OA_PRINTF(1, 2) void log_info(const char *format, ...);
OA_PRINTF(1, 2) void log_warning(const char *format, ...);
OA_PRINTF(1, 2) void log_error(const char *format, ...);

#endif
