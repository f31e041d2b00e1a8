#include "oa/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT: clang's own test, which gcc lacks */
#endif

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define RED_ZONE 16
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#define RED_ZONE 0
#endif

#define FIRST_CHUNK ((size_t)4 << 10)
#define LARGEST_CHUNK ((size_t)1 << 20)

struct oa_chunk {
    struct oa_chunk *older;
    size_t size;
    alignas(max_align_t) char data[];
};

static _Noreturn void out_of_memory(void)
{
    fputs("out of memory\n", stderr);
    abort();
}

static size_t footprint(size_t size)
{
    if (size > SIZE_MAX / 4)
        out_of_memory();
    return (size + RED_ZONE + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
}

static size_t product(size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        out_of_memory();
    return total;
}

static void start_chunk(oa_arena *arena, struct oa_chunk *chunk)
{
    arena->chunks = chunk;
    arena->next = chunk->data;
    arena->end = chunk->data + chunk->size;
    ASAN_POISON_MEMORY_REGION(chunk->data, chunk->size);
}

static void add_chunk(oa_arena *arena, size_t needed)
{
    size_t size = arena->chunks ? arena->chunks->size * 2 : FIRST_CHUNK;
    if (size > LARGEST_CHUNK)
        size = LARGEST_CHUNK;
    if (size < needed)
        size = needed;

    struct oa_chunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        out_of_memory();
    chunk->older = arena->chunks;
    chunk->size = size;
    start_chunk(arena, chunk);
}

void *oa_arena_alloc(oa_arena *arena, size_t size)
{
    size_t needed = footprint(size);
    if (!arena->next || (size_t)(arena->end - arena->next) < needed)
        add_chunk(arena, needed);
    char *block = arena->next;
    arena->next += needed;
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

void *oa_arena_array(oa_arena *arena, size_t count, size_t size)
{
    size_t total = product(count, size);
    return memset(oa_arena_alloc(arena, total), 0, total);
}

void *oa_arena_copy(oa_arena *arena, const void *source, size_t size)
{
    void *copy = oa_arena_alloc(arena, size);
    return size > 0 ? memcpy(copy, source, size) : copy;
}

void *oa_arena_grow(oa_arena *arena, void *block, size_t size, size_t new_size)
{
    char *start = block;
    bool is_newest = size > 0 && (uintptr_t)start + footprint(size) == (uintptr_t)arena->next;
    if (is_newest && (size_t)(arena->end - start) >= footprint(new_size)) {
        arena->next = start + footprint(new_size);
        ASAN_UNPOISON_MEMORY_REGION(start, new_size);
        return start;
    }
    void *larger = oa_arena_alloc(arena, new_size);
    return size > 0 ? memcpy(larger, block, size) : larger;
}

void oa_arena_reset(oa_arena *arena)
{
    struct oa_chunk *newest = arena->chunks;
    if (!newest || newest->size > LARGEST_CHUNK) {
        oa_arena_free(arena);
        return;
    }
    arena->chunks = newest->older;
    oa_arena_free(arena);
    newest->older = NULL;
    start_chunk(arena, newest);
}

void oa_arena_free(oa_arena *arena)
{
    struct oa_chunk *chunk = arena->chunks;
    *arena = (oa_arena){0};
    while (chunk) {
        struct oa_chunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

void *oa_list_make_room(oa_arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count >= *capacity) {
        *capacity = count < 2 ? 4 : count * 2;
        items = oa_arena_grow(arena, items, count * size, product(*capacity, size));
    }
    memset((char *)items + count * size, 0, size);
    return items;
}
