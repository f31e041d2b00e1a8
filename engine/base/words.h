/* An argv or an environment in the making. Start one as `word_list argv = {.arena = arena}`. */
#ifndef ENGINE_BASE_WORDS_H
#define ENGINE_BASE_WORDS_H

#include "engine/base/process.h"

typedef struct word_list {
    oa_arena *arena;
    OA_LIST_OF(const char *);
} word_list;

/* The words are not copied. */
#define words_add(list, ...) words_add_all((list), PROCESS_ARGV(__VA_ARGS__))
#define words_format(list, ...) words_add((list), oa_str_format((list)->arena, __VA_ARGS__).ptr)

static inline void words_add_all(word_list *list, const char *const *more)
{
    for (; *more; more++)
        OA_APPEND(list->arena, list, *more);
}

/* Ends the list with NULL. */
static inline const char *const *words_finish(word_list *list)
{
    OA_APPEND(list->arena, list, NULL);
    return list->items;
}

#endif
