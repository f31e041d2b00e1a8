/*
 * Arenas, and lists that live in them.
 *
 * A function that takes an arena puts its results there, and nobody frees them one by one. `oa_arena arena = {0}` is
 * ready to use, by one thread at a time. Allocation never fails: inputs are bounded before they are read, so running
 * out of memory aborts.
 */
#ifndef OA_ARENA_H
#define OA_ARENA_H

#include "oa/base.h"

OA_BEGIN_DECLS

typedef struct oa_arena {
    struct oa_chunk *chunks;
    char *next;
    char *end;
} oa_arena;

/* Uninitialised memory, aligned for any type. */
OA_NEVER_NULL void *oa_arena_alloc(oa_arena *arena, size_t size);

/* `count` zeroed elements. */
OA_NEVER_NULL void *oa_arena_array(oa_arena *arena, size_t count, size_t size);

OA_NEVER_NULL void *oa_arena_copy(oa_arena *arena, const void *source, size_t size);

/* A larger block that starts with the `size` bytes of `block`, which may be NULL or lie outside the arena. */
OA_NEVER_NULL void *oa_arena_grow(oa_arena *arena, void *block, size_t size, size_t new_size);

/* Forgets every allocation, but keeps some memory for the next round. */
void oa_arena_reset(oa_arena *arena);

/* Gives all memory back. The arena can be used again. */
void oa_arena_free(oa_arena *arena);

#define OA_NEW(arena, type) ((type *)oa_arena_array((arena), 1, sizeof(type)))
#define OA_NEW_ARRAY(arena, type, count) ((type *)oa_arena_array((arena), (count), sizeof(type)))

/* The members of a list. A zeroed list is empty, and so is a `capacity` of 0 over items that someone else owns. */
#define OA_LIST_OF(type) \
    type *items;         \
    size_t count;        \
    size_t capacity

/* Appends a zeroed item and returns its address, which holds until the next push. Evaluates `list` many times. */
#define OA_PUSH(arena, list)                                                                                  \
    ((list)->items = (__typeof__((list)->items))oa_list_make_room((arena), (list)->items, (list)->count,      \
                                                                  &(list)->capacity, sizeof(*(list)->items)), \
     &(list)->items[(list)->count++])

/* Appends a value, which is computed before the list changes. */
#define OA_APPEND(arena, list, ...)                           \
    do {                                                      \
        __typeof__(*(list)->items) oa_appended = __VA_ARGS__; \
        *OA_PUSH(arena, list) = oa_appended;                  \
    } while (0)

/* The work behind OA_PUSH. */
OA_NEVER_NULL void *oa_list_make_room(oa_arena *arena, void *items, size_t count, size_t *capacity, size_t size);

OA_END_DECLS

#endif
