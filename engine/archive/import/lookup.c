#include "engine/archive/import/lookup.h"

#include <endian.h>

#define FIRST_CAPACITY 256

struct lookup_entry {
    uint64_t key; /* 0 if it is free */
    int64_t value;
};

/* The finalizer of SplitMix64. */
static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

uint64_t lookup_hash(uint64_t seed, oa_str bytes)
{
    uint64_t hash = mix(mix(seed + 1) + bytes.len), word;
    size_t at = 0;
    for (; bytes.len - at >= sizeof word; at += sizeof word) {
        memcpy(&word, bytes.ptr + at, sizeof word);
        hash = mix(hash ^ le64toh(word));
    }
    for (word = 0; at < bytes.len; at++)
        word = word << 8 | (unsigned char)bytes.ptr[at];
    return mix(hash ^ word);
}

static struct lookup_entry *find(const lookup *self, uint64_t key)
{
    size_t at = mix(key) & (self->capacity - 1);
    while (self->entries[at].key && self->entries[at].key != key)
        at = (at + 1) & (self->capacity - 1);
    return &self->entries[at];
}

static void grow(lookup *self)
{
    lookup old = *self;
    self->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    self->entries = OA_NEW_ARRAY(self->arena, struct lookup_entry, self->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find(self, old.entries[i].key) = old.entries[i];
}

int64_t *lookup_at(lookup *self, uint64_t key)
{
    if (self->count >= self->capacity / 4 * 3)
        grow(self);
    key += key == 0;
    struct lookup_entry *entry = find(self, key);
    self->count += entry->key == 0;
    entry->key = key;
    return &entry->value;
}

void lookup_clear(lookup *self)
{
    if (self->count > 0)
        memset(self->entries, 0, self->capacity * sizeof *self->entries);
    self->count = 0;
}
