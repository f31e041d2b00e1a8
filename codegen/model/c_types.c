/* The C type that holds each use of a type. */
#include "codegen/model/namer.h"

/* What the runtime already has for the plain kinds. */
static const struct plain_type {
    const char *c_type;
    const char *boxed;
    const char *list;
    const char *word;
} plain_types[] = {
    [OA_KIND_ANY] = {"const oa_json *", "const oa_json *", "oa_json_list", "json"},
    [OA_KIND_CONST] = {"bool", "bool", "oa_bool_list", "bool"},
    [OA_KIND_BOOL] = {"bool", "oa_opt_bool", "oa_bool_list", "bool"},
    [OA_KIND_INTEGER] = {"int64_t", "oa_opt_int", "oa_int_list", "int"},
    [OA_KIND_NUMBER] = {"double", "oa_opt_number", "oa_number_list", "number"},
    [OA_KIND_STRING] = {"oa_str", "oa_str", "oa_str_list", "str"},
};

static const struct plain_type *plain_type_of(const oa_type *type)
{
    return (size_t)type->kind < OA_COUNT(plain_types) ? &plain_types[type->kind] : NULL;
}

const char *api_c_type(const api *self, oa_ref ref)
{
    const struct plain_type *plain = plain_type_of(ref.type);
    const char *c_type = api_type_of(ref)->c_type;
    if (ref.boxed && api_is_struct(ref.type))
        return oa_str_format(self->arena, "%s *", c_type).ptr;
    return ref.boxed && plain ? plain->boxed : c_type;
}

/* What the name of a list or a map of `item` starts with. */
static const char *stem_for(const namer *self, oa_ref item, bool is_boxed)
{
    const struct plain_type *plain = plain_type_of(item.type);
    const char *word = plain ? plain->word : api_type_of(item)->c_type;
    if (!plain)
        word += oa_str_starts_with(oa_cstr(word), "oa_") ? strlen("oa_") : strlen(self->api->prefix) + 1;
    return oa_str_format(self->api->arena, "%s_%s%s", self->api->prefix, is_boxed ? "nullable_" : "", word).ptr;
}

static const char *collection_of(namer *self, oa_ref item, bool is_map)
{
    namer_hold(self, api_type_of(item));
    const struct plain_type *plain = plain_type_of(item.type);
    oa_str c_type = oa_cstr(api_c_type(self->api, item));
    bool is_boxed = !oa_str_is(c_type, api_type_of(item)->c_type);
    if (is_map ? item.type->kind == OA_KIND_ANY : plain && !is_boxed)
        return is_map ? "oa_json_map" : plain->list;

    const void *scope = is_map ? self : NULL;
    const char *known = table_get(&self->collections, scope, c_type);
    if (known)
        return known;
    const char *stem = stem_for(self, item, is_boxed);
    api_collection made = {
        .c_name = namer_claim(self, namer_join(self, stem, is_map ? OA_STR("map") : OA_STR("list")), "_inline", NULL),
        .entry_c_name = is_map ? namer_claim(self, namer_join(self, stem, OA_STR("entry")), "_inline", NULL) : NULL,
        .item = item,
    };
    OA_APPEND(self->api->arena, &self->api->collections, made);
    table_add(&self->collections, scope, c_type, made.c_name);
    return made.c_name;
}

void namer_hold(namer *self, api_type *type)
{
    const oa_type *descriptor = &type->descriptor;
    if (type->c_type)
        return;
    if (plain_type_of(descriptor))
        type->c_type = plain_type_of(descriptor)->c_type;
    else
        type->c_type = type->c_name ? type->c_name : collection_of(self, descriptor->item, false);
}

void namer_hold_extra(namer *self, api_type *type)
{
    if (type->descriptor.extra.type)
        type->extra_c_type = collection_of(self, type->descriptor.extra, true);
}
