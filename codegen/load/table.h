/* A hash table in an arena. A key is an address and a string, either of which may be left out. */
#ifndef CODEGEN_LOAD_TABLE_H
#define CODEGEN_LOAD_TABLE_H

#include "oa/str.h"

/* Start one as `table names = {.arena = arena}`. */
typedef struct table {
    oa_arena *arena;
    struct table_entry *entries;
    size_t count;
    size_t capacity;
} table;

/* NULL if there is none. */
void *table_get(const table *self, const void *scope, oa_str name);

/* Keeps the first value of a key, and says whether this was it. `name` is not copied, and `value` is not NULL. */
bool table_add(table *self, const void *scope, oa_str name, const void *value);

/* 2 the first time that a key is asked for, then 3, and so on. A table that counts holds nothing else. */
int table_count_up(table *self, const void *scope, oa_str name);

#endif
