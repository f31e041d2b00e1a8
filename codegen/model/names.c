/*
 * Which name each thing asks for, and in what order. The contract's own names come first (schemas, then operations),
 * so that adding an inline schema never renames one of them.
 */
#include "codegen/model/namer.h"
#include "codegen/model/words.h"

#define CODEC_SUFFIXES "_descriptor _decode _encode _from_json _to_json"
#define OPERATION_SUFFIXES "_operation _args _call"

typedef struct postponed {
    api_type *type;
    const char *hint;
} postponed;

typedef struct naming {
    namer namer;
    api *api;
    struct {
        OA_LIST_OF(postponed);
    } inherited; /* fields' types that their own schema should get the first chance to name */
} naming;

static const char *claim_type_name(naming *n, const oa_type *type, const char *base, const char *fallback)
{
    const char *suffixes = type->kind == OA_KIND_ENUM    ? CODEC_SUFFIXES " _name _named"
                           : type->kind == OA_KIND_UNION ? CODEC_SUFFIXES " _which"
                                                         : CODEC_SUFFIXES;
    return namer_claim(&n->namer, base, fallback, suffixes);
}

/* An alias whose target has no name here, as when that lies in another file, gives the target its own. */
static void name_schemas(naming *n, bool aliases)
{
    for (size_t i = 0; i < n->api->schemas.count; i++) {
        api_schema *schema = &n->api->schemas.items[i];
        api_type *type = api_type_of(schema->ref);
        if (schema->c_name || schema->is_alias != aliases)
            continue;
        schema->c_name =
            claim_type_name(n, &type->descriptor, namer_join(&n->namer, n->api->prefix, schema->name), NULL);
        schema->is_alias = type->c_name != NULL;
        if (!schema->is_alias)
            type->c_name = schema->c_name;
    }
}

static void name_inside(naming *n, api_type *type, const char *base);

static void name_inline(naming *n, api_type *type, const char *hint)
{
    if (type->visit || type->title.ptr)
        return;
    if (api_is_struct(&type->descriptor) || type->descriptor.kind == OA_KIND_ENUM || type->is_derived)
        type->c_name = claim_type_name(n, &type->descriptor, hint, "_inline");
    name_inside(n, type, type->c_name ? type->c_name : hint);
}

static void name_inside(naming *n, api_type *type, const char *base)
{
    const oa_type *descriptor = &type->descriptor;
    if (type->visit++)
        return;
    for (size_t i = 0; i < descriptor->field_count; i++) {
        postponed field = {api_type_of(descriptor->fields[i].ref),
                           namer_join(&n->namer, base, descriptor->fields[i].name)};
        if (type->members[i].inherited)
            OA_APPEND(n->api->arena, &n->inherited, field);
        else
            name_inline(n, field.type, field.hint);
    }
    for (size_t i = 0; i < descriptor->variant_count; i++)
        name_inline(n, api_type_of(descriptor->variants[i].ref),
                    namer_join(&n->namer, base, oa_cstr(descriptor->variants[i].name)));
    if (descriptor->item.type)
        name_inline(n, api_type_of(descriptor->item), namer_join(&n->namer, base, OA_STR("item")));
    if (descriptor->extra.type)
        name_inline(n, api_type_of(descriptor->extra), namer_join(&n->namer, base, OA_STR("value")));
}

static void name_operation_types(naming *n, const api_operation *operation)
{
    const char *base = operation->c_name;
    for (size_t i = 0; i < operation->parameters.count; i++) {
        const oa_field *field = &operation->parameters.items[i].parameter.field;
        name_inline(n, api_type_of(field->ref), namer_join(&n->namer, base, field->name));
    }
    if (operation->request.ref.type)
        name_inline(n, api_type_of(operation->request.ref), namer_join(&n->namer, base, OA_STR("body")));
    for (size_t i = 0; i < operation->responses.count; i++) {
        const api_response *response = &operation->responses.items[i];
        const char *owner = i == 0 ? base : response->c_name;
        if (response->response.content.ref.type)
            name_inline(n, api_type_of(response->response.content.ref), namer_join(&n->namer, owner, OA_STR("reply")));
    }
}

static void name_operations(naming *n)
{
    api_operation *end = n->api->operations.items + n->api->operations.count;
    for (api_operation *operation = n->api->operations.items; operation < end; operation++)
        operation->c_name =
            namer_claim(&n->namer, namer_join(&n->namer, n->api->prefix, operation->id), "_op", OPERATION_SUFFIXES);
    for (api_operation *operation = n->api->operations.items; operation < end; operation++) {
        for (size_t i = 0; i < operation->responses.count; i++) {
            api_response *response = &operation->responses.items[i];
            const char *base = namer_join(&n->namer, operation->c_name, oa_cstr(response->word));
            bool is_stream = response->response.content.media == OA_MEDIA_NDJSON;
            response->c_name = namer_claim(&n->namer, base, "_response", is_stream ? "_send _end" : NULL);
        }
    }
}

static void name_types(naming *n)
{
    api_type_list types = n->api->types;
    for (size_t i = 0; i < types.count; i++) {
        api_type *type = types.items[i];
        if (type->title.ptr && !type->c_name)
            type->c_name =
                claim_type_name(n, &type->descriptor, namer_join(&n->namer, n->api->prefix, type->title), NULL);
    }
    for (size_t i = 0; i < types.count; i++)
        if (types.items[i]->title.ptr)
            name_inside(n, types.items[i], types.items[i]->c_name);
    for (size_t i = 0; i < n->api->operations.count; i++)
        name_operation_types(n, &n->api->operations.items[i]);

    /* A derived type can lead back to itself, so it needs a name even where it only checks. */
    for (size_t i = 0, done = 0; i <= types.count; i++) {
        for (; done < n->inherited.count; done++)
            name_inline(n, n->inherited.items[done].type, n->inherited.items[done].hint);
        if (i < types.count && types.items[i]->is_derived)
            name_inline(n, types.items[i], namer_join(&n->namer, n->api->prefix, OA_STR("check")));
    }
}

static void name_fields(namer *names, api_type *type)
{
    const oa_type *descriptor = &type->descriptor;
    namer_reserve_members(names, type, descriptor->extra.type ? "extra" : NULL);
    namer_reserve_members(names, type, oa_type_has_other(descriptor) ? "other" : NULL);
    for (size_t i = 0; i < descriptor->field_count; i++)
        type->members[i].c_name = namer_member(names, type, descriptor->fields[i].name, NULL);
    for (size_t i = 0; i < descriptor->field_count; i++) {
        const char *flag = namer_join(names, type->members[i].c_name, OA_STR("is_null"));
        if (descriptor->fields[i].null_offset)
            type->members[i].c_extra = namer_member(names, type, oa_cstr(flag), NULL);
    }
}

static void name_members(namer *names, api_type *type)
{
    const oa_type *descriptor = &type->descriptor;
    name_fields(names, type);
    for (size_t i = 0; i < descriptor->name_count; i++)
        type->members[i].c_name = namer_enumerator(names, type->c_name, descriptor->names[i]);

    namer_reserve_members(names, type, "which unrecognized");
    for (size_t i = 0; i < descriptor->variant_count; i++) {
        api_member *member = &type->members[i];
        member->c_name = namer_member(names, type, oa_cstr(descriptor->variants[i].name), NULL);
        member->c_extra =
            namer_enumerator(names, namer_join(names, type->c_name, OA_STR("is")), oa_cstr(member->c_name));
    }
}

static void name_parameters(namer *names, api_operation *operation)
{
    namer_reserve_members(names, operation, "exchange arena context error body media_type bytes");
    for (size_t i = 0; i < operation->parameters.count; i++) {
        api_parameter *parameter = &operation->parameters.items[i];
        const char *place = namer_join(names, "", oa_cstr(oa_location_name(parameter->parameter.in)));
        parameter->c_name = namer_member(names, operation, parameter->parameter.field.name, place);
    }
}

static void name_client(namer *names, api_operation *operation)
{
    const char *owner = namer_join(names, names->api->prefix, OA_STR("client"));
    operation->client.call = namer_claim(names, namer_join(names, owner, operation->id), "_op", NULL);
    operation->client.result = namer_claim(names, namer_join(names, operation->c_name, OA_STR("result")), "_op", NULL);
    operation->client.stream = namer_claim(names, namer_join(names, operation->c_name, OA_STR("stream")), "_op", NULL);
    namer_reserve_members(names, &operation->client, "http context");
    for (size_t i = 0; i < operation->responses.count; i++) {
        api_response *response = &operation->responses.items[i];
        response->client_member = namer_member(names, &operation->client, oa_cstr(response->word), "_other");
    }
}

static const char *prefix_from_file_name(const api *self)
{
    oa_str stem = {self->file_name, strcspn(self->file_name, ".")};
    const char *word = words_snake(stem, self->arena);
    return words_is_prefix(word) ? word : "api";
}

void api_name(api *self, const char *prefix)
{
    self->prefix = prefix ? prefix : prefix_from_file_name(self);
    table empty = {.arena = self->arena};
    naming n = {.api = self, .namer = {.api = self, .taken = empty, .numbers = empty, .collections = empty}};
    namer_claim(&n.namer, namer_join(&n.namer, self->prefix, OA_STR("api")), NULL, NULL);
    namer_claim(&n.namer, namer_join(&n.namer, self->prefix, OA_STR("routes")), NULL, NULL);
    namer_claim(&n.namer, words_upper(self->prefix, self->arena), NULL, "_TYPES_H _OPERATIONS_H _SERVER_H _CLIENT_H");
    name_schemas(&n, false);
    name_schemas(&n, true);
    name_operations(&n);
    name_types(&n);

    for (size_t i = 0; i < self->schemas.count; i++) {
        api_schema *schema = &self->schemas.items[i];
        if (oa_json_is_true(oa_json_get(schema->schema, "x-embed")))
            schema->embedded_c_name =
                namer_claim(&n.namer, namer_join(&n.namer, schema->c_name, OA_STR("schema")), NULL, NULL);
    }
    for (size_t i = 0; i < self->types.count; i++) {
        if (self->types.items[i]->visit) {
            namer_hold(&n.namer, self->types.items[i]);
            namer_hold_extra(&n.namer, self->types.items[i]);
        }
    }
    for (size_t i = 0; i < self->types.count; i++)
        if (self->types.items[i]->c_name)
            name_members(&n.namer, self->types.items[i]);
    for (size_t i = 0; i < self->operations.count; i++) {
        name_parameters(&n.namer, &self->operations.items[i]);
        name_client(&n.namer, &self->operations.items[i]);
    }
}
