/* The three model APIs. Their makers change them often, so they are read as generic values, and passed on whole. */
#ifndef ENGINE_PROXY_DIALECT_H
#define ENGINE_PROXY_DIALECT_H

#include "oa/json.h"

typedef enum dialect {
    DIALECT_CHAT,
    DIALECT_RESPONSES,
    DIALECT_ANTHROPIC,
} dialect;

/* A member that is a string; absent if there is none. */
static inline oa_str text_at(const oa_json *object, const char *key)
{
    return oa_json_string(oa_json_get(object, key));
}

static inline oa_json_array items_at(const oa_json *object, const char *key)
{
    return oa_json_items(oa_json_get(object, key));
}

/* A member that is there, and is not null. */
static inline const oa_json *value_at(const oa_json *object, const char *key)
{
    const oa_json *value = oa_json_get(object, key);
    return oa_json_is(value, OA_JSON_NULL) ? NULL : value;
}

/* No count is believed past this, so that sums and products of a few cannot overflow. */
#define DIALECT_MAX_COUNT INT64_C(1000000000000)

/* A member that is a count; 0 if there is none. */
static inline int64_t count_at(const oa_json *object, const char *key)
{
    const oa_json *value = oa_json_get(object, key);
    long double count = oa_json_is(value, OA_JSON_NUMERIC) ? oa_json_numeric(value) : 0;
    return count < 0 ? 0 : count > DIALECT_MAX_COUNT ? DIALECT_MAX_COUNT : (int64_t)count;
}

static inline bool has_type(const oa_json *object, const char *type)
{
    return oa_str_is(text_at(object, "type"), type);
}

#endif
