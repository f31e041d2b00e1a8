/* Whole files. Errors name the path. */
#ifndef OA_FILE_H
#define OA_FILE_H

#include "oa/error.h"

OA_BEGIN_DECLS

/* Reads to the end, or fails with OA_ERROR_TOO_LARGE past `limit` bytes. A missing file is OA_ERROR_NOT_FOUND. */
bool oa_file_read(const char *path, size_t limit, oa_arena *arena, oa_str *content, oa_error *error);

/* The same from a descriptor, which stays open. `name` is for errors. */
bool oa_file_read_fd(int fd, const char *name, size_t limit, oa_arena *arena, oa_str *content, oa_error *error);

/* The same for text that people type: it must be UTF-8, loses its byte order mark, and has LF for CRLF and for CR. */
bool oa_file_read_text(const char *path, size_t limit, oa_arena *arena, oa_str *text, oa_error *error);

/* Writes all of `content`, or fails with errno set. */
bool oa_file_write_fd(int fd, oa_str content);

/* Creates a folder and its missing parents, each with `mode`. */
bool oa_file_make_folders(const char *path, unsigned mode, oa_error *error);

OA_END_DECLS

#endif
