#include "engine/archive/user/claims.h"

#include "engine/archive/query/refs.h"
#include "engine/archive/query/tree.h"

#include <sys/param.h>

/* What a claim may be about without its being in the archive. */
static const char *const outside_kinds[] = {"repo",  "project", "file", "branch", "commit",
                                            "issue", "pr",      "tool", "url",    NULL};

static bool is_claim(search_assertion_kind kind)
{
    return kind != ASSERTION_KIND(MARK) && kind != ASSERTION_KIND(TAG) && kind != ASSERTION_KIND(ANNOTATION) &&
           kind != ASSERTION_KIND(SAVED_QUERY) && kind != ASSERTION_KIND(RECALL_PACK) &&
           kind != ASSERTION_KIND(WORKSPACE_NOTE);
}

/* An absent name is 0. */
static bool read_name(const oa_type *type, const char *what, oa_str name, oa_arena *arena, int *value, oa_error *error)
{
    *value = oa_enum_value(type, name);
    return *value || !name.ptr ||
           oa_fail(error, OA_ERROR_INVALID, "`%.*s` is no %s: %s", QUERY_QUOTED(name), what,
                   query_suggest(name, query_field_words(&(query_field){.names = type}, arena), arena).ptr);
}

static bool read_names(const annotations_claim_request *request, oa_arena *arena, search_assertion_claim_payload *claim,
                       oa_error *error)
{
    int kind, status, visibility;
    if (!read_name(&search_assertion_kind_descriptor, "kind", request->kind, arena, &kind, error) ||
        !read_name(&search_assertion_status_descriptor, "status", request->status, arena, &status, error) ||
        !read_name(&search_assertion_visibility_descriptor, "visibility", request->visibility, arena, &visibility,
                   error))
        return false;
    claim->kind = kind;
    claim->status = status;
    claim->visibility = visibility;
    return is_claim(claim->kind) ||
           oa_fail(error, OA_ERROR_INVALID, "`%.*s` is no claim, and has its own route under /api/user",
                   QUERY_QUOTED(request->kind));
}

static bool is_outside(oa_str ref, oa_arena *arena)
{
    oa_str kind;
    return oa_str_split(&ref, ':', &kind) && ref.len > 0 &&
           oa_str_list_contains(query_words(outside_kinds, arena), kind);
}

static bool find_target(archive *store, oa_str ref, oa_arena *arena, assertion *claim, oa_error *error)
{
    claim->claim.target_ref = ref = oa_str_trim(ref);
    if (is_outside(ref, arena))
        return true;
    sql *db = archive_read(store);
    ref_target target = {0};
    if (!refs_find(db, ref, arena, &target))
        sql_fail(
            db, OA_ERROR_NOT_FOUND,
            "nothing in the archive is `%.*s`: name a session, a message, or something like repo:NAME or file:PATH",
            QUERY_QUOTED(ref));
    claim->claim.target_ref = target.ref;
    claim->session_id = target.session_id;
    claim->message_id = target.message_id;
    return archive_end(store, db, error);
}

bool claims_save(archive *store, const annotations_claim_request *request, oa_arena *arena, annotations_mutation *out,
                 oa_error *error)
{
    assertion saved = {
        .claim =
            {
                .scope_ref = request->scope_ref,
                .key = request->key,
                .body_text = request->body_text,
                .value = request->value,
                .author_ref = request->author_ref,
                .confidence = request->confidence,
                .evidence_refs = request->evidence_refs,
                .supersedes = request->supersedes,
            },
        .inject = request->context_inject.value,
    };
    if (!read_names(request, arena, &saved.claim, error) ||
        !find_target(store, request->target_ref, arena, &saved, error))
        return false;
    if (oa_str_trim(request->body_text).len == 0 && !request->key.ptr && !request->value)
        return oa_fail(error, OA_ERROR_INVALID, "a claim must say something: give it a text, a key or a value");
    oa_str id = request->assertion_id.ptr ? request->assertion_id : assertions_name("claim", &saved, arena);
    if (oa_str_list_contains(request->supersedes, id))
        return oa_fail(error, OA_ERROR_INVALID, "a claim cannot supersede itself");
    saved.claim.assertion_id = id;
    *out = (annotations_mutation){.operation = OA_STR("assertion.save"),
                                  .resource_type = OA_STR("assertion"),
                                  .resource_id = id,
                                  .session_id = saved.session_id,
                                  .message_id = saved.message_id};
    return assertions_save(store, saved, arena, out, error);
}

bool claims_delete(archive *store, oa_str id, annotations_mutation *out, oa_error *error)
{
    *out = (annotations_mutation){
        .operation = OA_STR("assertion.delete"), .resource_type = OA_STR("assertion"), .resource_id = id};
    return assertions_delete(store, id, out, error);
}

/* The set of values that a list with commas names, a bit for each. `all` is every bit. */
static bool read_set(const oa_type *type, const char *what, oa_str list, oa_arena *arena, uint64_t *set,
                     oa_error *error)
{
    *set = 0;
    for (oa_str name; oa_str_split(&list, ',', &name);) {
        int value;
        name = oa_str_trim(name);
        if (oa_str_is(name, "all"))
            *set = UINT64_MAX;
        else if (name.len > 0 && !read_name(type, what, name, arena, &value, error))
            return false;
        else if (name.len > 0)
            *set |= UINT64_C(1) << value;
    }
    return true;
}

/* Fills the filter's kinds and statuses, and the reply's where they are a choice. */
static bool read_choices(const claims_request *request, oa_arena *arena, assertion_filter *filter,
                         search_assertion_claim_list_payload *out, oa_error *error)
{
    uint64_t kinds, statuses;
    if (!read_set(&search_assertion_kind_descriptor, "kind", request->kinds, arena, &kinds, error) ||
        !read_set(&search_assertion_status_descriptor, "status", request->statuses, arena, &statuses, error))
        return false;
    if (!statuses)
        statuses = 1 << SEARCH_ASSERTION_STATUS_ACTIVE | 1 << SEARCH_ASSERTION_STATUS_CANDIDATE;
    for (search_assertion_kind kind = 1; kind <= search_assertion_kind_descriptor.name_count; kind++)
        if (kinds ? kinds >> kind & 1 : is_claim(kind))
            OA_APPEND(arena, &filter->kinds, kind);
    for (search_assertion_status status = 1; status <= search_assertion_status_descriptor.name_count; status++)
        if (statuses >> status & 1)
            OA_APPEND(arena, &filter->statuses, status);
    if (kinds && kinds != UINT64_MAX)
        out->kinds = filter->kinds;
    if (statuses != UINT64_MAX)
        out->statuses = filter->statuses;
    return true;
}

bool claims_list(archive *store, const claims_request *request, oa_arena *arena,
                 search_assertion_claim_list_payload *out, oa_error *error)
{
    *out = (search_assertion_claim_list_payload){.limit = MIN(request->limit, CLAIMS_MAX_LIMIT)};
    assertion_filter filter = {
        .scope_ref = request->scope_ref, .inject = request->inject, .limit = oa_some_int(out->limit)};
    if (!read_choices(request, arena, &filter, out, error))
        return false;
    sql *db = archive_read(store);
    ref_target target;
    filter.target_ref = refs_find(db, request->target_ref, arena, &target) ? target.ref : request->target_ref;
    assertion_list found = assertions_list(db, &filter, arena);
    for (size_t i = 0; i < found.count; i++) {
        query_fill_gaps(&search_assertion_claim_payload_descriptor, &found.items[i].claim, arena);
        OA_APPEND(arena, &out->items, found.items[i].claim);
    }
    out->total = (int64_t)found.count;
    query_fill_gaps(&search_assertion_claim_list_payload_descriptor, out, arena);
    return archive_end(store, db, error);
}
