#include "engine/archive/user/shelf.h"

#include "engine/archive/query/tree.h"
#include "search_operations.h"

static const struct shelf {
    const char *resource_type;
    const char *id_prefix;
} shelves[] = {
    [ASSERTION_KIND(ANNOTATION)] = {"annotation", "annotation"},
    [ASSERTION_KIND(SAVED_QUERY)] = {"saved_view", "view"},
    [ASSERTION_KIND(RECALL_PACK)] = {"recall_pack", "pack"},
    [ASSERTION_KIND(WORKSPACE_NOTE)] = {"workspace", "workspace"},
};

static const oa_json empty_object = {.kind = OA_JSON_OBJECT};

static bool find(archive *store, const assertion_filter *filter, oa_arena *arena, assertion_list *out, oa_error *error)
{
    sql *db = archive_read(store);
    *out = assertions_list(db, filter, arena);
    return archive_end(store, db, error);
}

bool shelf_get(archive *store, search_assertion_kind kind, oa_str id, oa_arena *arena, assertion *out, oa_error *error)
{
    assertion_list found;
    if (!find(store, &(assertion_filter){.id = assertions_id_of(kind, id, arena)}, arena, &found, error))
        return false;
    if (found.count == 0)
        return oa_fail(error, OA_ERROR_NOT_FOUND, "there is no %s `%.*s`", shelves[kind].id_prefix, QUERY_QUOTED(id));
    *out = found.items[0];
    return true;
}

bool shelf_list(archive *store, search_assertion_kind kind, oa_arena *arena, assertion_list *out, oa_error *error)
{
    return find(store, &(assertion_filter){.kinds = {.items = &kind, .count = 1}}, arena, out, error);
}

static annotations_mutation mutation_of(search_assertion_kind kind, const char *verb, oa_str id, oa_arena *arena)
{
    return (annotations_mutation){
        .operation = oa_str_format(arena, "%s.%s", shelves[kind].resource_type, verb),
        .resource_type = oa_cstr(shelves[kind].resource_type),
        .resource_id = id,
    };
}

bool shelf_delete(archive *store, search_assertion_kind kind, oa_str id, oa_arena *arena, annotations_mutation *out,
                  oa_error *error)
{
    *out = mutation_of(kind, "delete", id, arena);
    return assertions_delete(store, assertions_id_of(kind, id, arena), out, error);
}

/* `id` may be absent. It is about nothing else, so it is its own target. */
static bool save(archive *store, search_assertion_kind kind, oa_str id, oa_str name, const oa_json *value,
                 oa_arena *arena, annotations_mutation *out, oa_error *error)
{
    assertion saved = {.claim = {.kind = kind, .target_ref = OA_STR(""), .key = oa_str_trim(name), .value = value}};
    *out = mutation_of(kind, "save", id.ptr ? id : assertions_name(shelves[kind].id_prefix, &saved, arena), arena);
    saved.claim.assertion_id = saved.claim.target_ref = assertions_id_of(kind, out->resource_id, arena);
    return assertions_save(store, saved, arena, out, error);
}

/* NULL unless it is a parameter that pages or ranks, of which the query language knows nothing. */
static const oa_type *paging_type(oa_str name)
{
    const oa_operation *search = &search_search_sessions_operation;
    bool pages = oa_str_is(name, "limit") || oa_str_is(name, "offset") || oa_str_is(name, "retrieval_lane");
    for (size_t i = 0; pages && i < search->parameter_count; i++)
        if (oa_str_equal(name, search->parameters[i].field.name))
            return search->parameters[i].field.ref.type;
    return NULL;
}

static bool check_view(oa_json_object parameters, oa_arena *arena, query_error *error)
{
    oa_json_member *selecting = OA_NEW_ARRAY(arena, oa_json_member, parameters.count);
    size_t count = 0;
    for (size_t i = 0; i < parameters.count; i++) {
        const oa_json_member *each = &parameters.members[i];
        const oa_type *type = paging_type(each->key);
        oa_error cause;
        if (!type)
            selecting[count++] = *each;
        else if (!oa_validate(type, &each->value, arena, &cause))
            return query_fail(error, QUERY_FAULT_VALUE, each->key, "`%s`: %s", each->key.ptr, cause.message);
    }
    query parsed;
    return query_parse_parameters((oa_json_object){selecting, count}, arena, &parsed, error);
}

bool shelf_save_view(archive *store, const annotations_saved_view_request *request, oa_arena *arena,
                     annotations_mutation *out, query_error *error)
{
    *error = (query_error){0};
    return check_view(oa_json_members(request->query), arena, error) &&
           save(store, ASSERTION_KIND(SAVED_QUERY), request->view_id, request->name, request->query, arena, out,
                &error->cause);
}

annotations_saved_view shelf_view_of(const assertion *stored, oa_arena *arena)
{
    return (annotations_saved_view){
        .view_id = assertions_resource_id(stored),
        .name = stored->claim.key,
        .query = stored->claim.value,
        .query_json = oa_json_text(stored->claim.value, arena),
        .created_at = assertions_time(stored->claim.created_at_ms, arena),
    };
}

bool shelf_save_pack(archive *store, const annotations_recall_pack_request *request, oa_arena *arena,
                     annotations_mutation *out, oa_error *error)
{
    const oa_json *payload = annotations_recall_payload_to_json(&request->payload, arena);
    return save(store, ASSERTION_KIND(RECALL_PACK), request->pack_id, request->label, payload, arena, out, error);
}

annotations_recall_pack shelf_pack_of(const assertion *stored, oa_arena *arena)
{
    annotations_recall_pack pack = {
        .pack_id = assertions_resource_id(stored),
        .label = stored->claim.key,
        .created_at = assertions_time(stored->claim.created_at_ms, arena),
    };
    oa_error checked; /* when it was saved */
    annotations_recall_payload_from_json(stored->claim.value, arena, &pack.payload, &checked);
    for (size_t i = 0; i < pack.payload.items.count; i++) {
        oa_str session = pack.payload.items.items[i].session_id;
        if (session.len > 0 && !oa_str_list_contains(pack.session_ids, session))
            OA_APPEND(arena, &pack.session_ids, session);
    }
    return pack;
}

bool shelf_save_workspace(archive *store, const annotations_workspace_request *request, oa_arena *arena,
                          annotations_mutation *out, oa_error *error)
{
    return save(store, ASSERTION_KIND(WORKSPACE_NOTE), request->workspace_id, request->name,
                annotations_workspace_request_to_json(request, arena), arena, out, error);
}

annotations_workspace shelf_workspace_of(const assertion *stored, oa_arena *arena)
{
    annotations_workspace_request saved = {0};
    oa_error checked; /* when it was saved */
    annotations_workspace_request_from_json(stored->claim.value, arena, &saved, &checked);
    return (annotations_workspace){
        .workspace_id = assertions_resource_id(stored),
        .name = stored->claim.key,
        .mode = saved.mode ? saved.mode : ANNOTATIONS_WORKSPACE_MODE_TABS,
        .open_targets = saved.open_targets,
        .layout = saved.layout ? saved.layout : &empty_object,
        .active_target = saved.active_target ? saved.active_target : &empty_object,
        .created_at = assertions_time(stored->claim.created_at_ms, arena),
        .updated_at = assertions_time(stored->claim.updated_at_ms, arena),
    };
}
