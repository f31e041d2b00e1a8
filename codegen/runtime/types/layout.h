/* What the decoder and the encoder both know about generated structs. */
#ifndef OA_LAYOUT_H
#define OA_LAYOUT_H

#include "oa/type.h"

/* Any list or map. Their item pointers differ in type, so the codec reaches them through a type that may alias. */
typedef struct __attribute__((may_alias)) any_list {
    OA_LIST_OF(char);
} any_list;

/* The same for a pointer to any struct, and for any enum. */
typedef void *__attribute__((may_alias)) any_pointer;
typedef int __attribute__((may_alias)) any_enum;

/* A map's entry is a key and then a value. */
typedef struct entry_head {
    oa_str key;
    int64_t value;
} entry_head;

static inline size_t entry_size(oa_ref value)
{
    size_t alignment = _Alignof(entry_head);
    return (offsetof(entry_head, value) + oa_ref_size(value) + alignment - 1) / alignment * alignment;
}

static inline bool is_struct(const oa_type *type)
{
    return type->kind == OA_KIND_OBJECT || type->kind == OA_KIND_UNION;
}

#endif
