#include "codegen/load/table.h"

typedef struct table_entry {
    const void *scope;
    oa_str name;
    const void *value;
} table_entry;

/* The entry that holds the key, or the empty one where it belongs. */
static table_entry *locate(const table *self, const void *scope, oa_str name)
{
    uint64_t hash = (uintptr_t)scope;
    for (size_t i = 0; i < name.len; i++)
        hash = (hash ^ (unsigned char)name.ptr[i]) * UINT64_C(0x100000001B3);
    for (size_t i = (size_t)(hash * UINT64_C(0x9E3779B97F4A7C15) >> 32);; i++) {
        table_entry *entry = &self->entries[i & (self->capacity - 1)];
        if (!entry->value || (entry->scope == scope && oa_str_equal(entry->name, name)))
            return entry;
    }
}

static void grow(table *self)
{
    const table old = *self;
    self->capacity = old.capacity > 0 ? 2 * old.capacity : 16;
    self->entries = OA_NEW_ARRAY(self->arena, table_entry, self->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            *locate(self, old.entries[i].scope, old.entries[i].name) = old.entries[i];
}

void *table_get(const table *self, const void *scope, oa_str name)
{
    return self->count > 0 ? (void *)locate(self, scope, name)->value : NULL;
}

bool table_add(table *self, const void *scope, oa_str name, const void *value)
{
    if (2 * self->count >= self->capacity)
        grow(self);
    table_entry *entry = locate(self, scope, name);
    if (entry->value)
        return false;
    *entry = (table_entry){.scope = scope, .name = name, .value = value};
    self->count++;
    return true;
}

int table_count_up(table *self, const void *scope, oa_str name)
{
    int *uses = table_get(self, scope, name);
    if (!uses) {
        uses = OA_NEW(self->arena, int);
        table_add(self, scope, name, uses);
    }
    return ++*uses + 1;
}
