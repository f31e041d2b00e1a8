#ifndef CODEGEN_LOAD_FOLDER_H
#define CODEGEN_LOAD_FOLDER_H

#include "oa/error.h"

/* The files in and beneath `folder` whose names end in `suffix`, sorted. Each path starts with `folder`. */
bool folder_find_files(const char *folder, const char *suffix, oa_arena *arena, oa_str_list *paths, oa_error *error);

#endif
