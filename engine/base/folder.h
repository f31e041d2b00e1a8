/* Folders whose files are named by users, such as agents/NAME.toml. */
#ifndef ENGINE_BASE_FOLDER_H
#define ENGINE_BASE_FOLDER_H

#include "oa/error.h"

#define FOLDER_MAX_NAME 128

/* Whether a name is safe as a file's: ASCII letters, digits, '.', '_' and '-', starting with a letter or digit. */
bool folder_check_name(oa_str name, oa_error *error);

/* The names that end in `suffix`, without it, sorted. Hidden files are left out, and a missing folder is empty. */
bool folder_list(const char *path, const char *suffix, oa_arena *arena, oa_str_list *names, oa_error *error);

#endif
