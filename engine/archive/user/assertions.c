#include "engine/archive/user/assertions.h"

#include "engine/base/secret.h"
#include "engine/journal/sql_draft.h"

#define LOCAL_USER "user:local"
#define NAME_DIGITS 16

static oa_str_list read_refs(sql_row *row, int column, oa_arena *arena)
{
    annotations_refs refs = {0};
    sql_decode(row, column, &annotations_refs_descriptor, arena, &refs);
    return (oa_str_list){.items = refs.items, .count = refs.count};
}

static oa_str text_of_refs(oa_str_list refs, oa_arena *arena)
{
    return annotations_refs_encode(&(annotations_refs){.items = refs.items, .count = refs.count}, arena);
}

assertion assertions_read(sql_row *row, oa_arena *arena)
{
    return (assertion){
        .claim =
            {
                .assertion_id = sql_text(row, 0, arena),
                .kind = search_assertion_kind_named(sql_text(row, 1, arena)),
                .target_ref = sql_text(row, 2, arena),
                .scope_ref = sql_text(row, 5, arena),
                .key = sql_text(row, 6, arena),
                .body_text = sql_text(row, 7, arena),
                .value = sql_parse(row, 8, arena),
                .evidence_refs = read_refs(row, 9, arena),
                .supersedes = read_refs(row, 10, arena),
                .author_ref = sql_text(row, 11, arena),
                .author_kind = sql_text(row, 12, arena),
                .status = search_assertion_status_named(sql_text(row, 13, arena)),
                .visibility = search_assertion_visibility_named(sql_text(row, 14, arena)),
                .confidence = {.set = sql_opt_int(row, 15).set, .value = sql_double(row, 15)},
                .context_policy = sql_parse(row, 17, arena),
                .created_at_ms = sql_int(row, 18),
                .updated_at_ms = sql_int(row, 19),
            },
        .session_id = sql_text(row, 3, arena),
        .message_id = sql_text(row, 4, arena),
        .inject = sql_int(row, 16),
    };
}

static void add_if_present(sql_draft *select, const char *condition, oa_str value)
{
    if (value.len > 0)
        sql_draft_add(select, condition, value);
}

assertion_list assertions_list(sql *db, const assertion_filter *filter, oa_arena *arena)
{
    sql_draft select = sql_draft_start(arena);
    sql_draft_add(&select, "SELECT " ASSERTION_COLUMNS " FROM user.assertions WHERE (?", filter->kinds.count == 0);
    for (size_t i = 0; i < filter->kinds.count; i++)
        sql_draft_add(&select, " OR kind = ?", search_assertion_kind_name(filter->kinds.items[i]));
    sql_draft_add(&select, ") AND (?", filter->statuses.count == 0);
    for (size_t i = 0; i < filter->statuses.count; i++)
        sql_draft_add(&select, " OR status = ?", search_assertion_status_name(filter->statuses.items[i]));
    sql_draft_add(&select, ")");
    add_if_present(&select, " AND id = ?", filter->id);
    add_if_present(&select, " AND target_ref = ?", filter->target_ref);
    add_if_present(&select, " AND scope_ref = ?", filter->scope_ref);
    add_if_present(&select, " AND session_id = ?", filter->session_id);
    add_if_present(&select, " AND message_id = ?", filter->message_id);
    add_if_present(&select, " AND iif(message_id IS NULL, 'session', 'message') = ?",
                   annotations_target_type_name(filter->target_type));
    add_if_present(&select, " AND key = ?", filter->key);
    if (filter->inject.set)
        sql_draft_add(&select, " AND inject = ?", filter->inject.value);
    sql_draft_add(&select, " ORDER BY updated_at DESC, place DESC LIMIT coalesce(?, -1)", filter->limit);

    assertion_list found = {0};
    for (sql_row *row = sql_query_draft(db, &select); sql_next(row);)
        OA_APPEND(arena, &found, assertions_read(row, arena));
    return found;
}

/* All that a save may change. */
#define CONTENT(row)                                                                                          \
    row "kind, " row "target_ref, " row "session_id, " row "message_id, " row "scope_ref, " row "key, " row   \
        "body, " row "value, " row "evidence_refs, " row "supersedes, " row "author_ref, " row "status, " row \
        "visibility, " row "confidence, " row "inject"

/* Whether anything changed. */
static bool write_row(sql *db, const assertion *saved, int64_t now, oa_arena *arena)
{
    const search_assertion_claim_payload *claim = &saved->claim;
    sql_draft upsert = sql_draft_start(arena);
    sql_draft_add(&upsert, "INSERT INTO assertions (id, created_at, updated_at, " CONTENT("") ") VALUES (?, ?, ?, ",
                  claim->assertion_id, now, now);
    sql_draft_add(&upsert, "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", search_assertion_kind_name(claim->kind),
                  claim->target_ref, saved->session_id, saved->message_id, claim->scope_ref, claim->key,
                  claim->body_text, claim->value ? oa_json_text(claim->value, arena) : (oa_str){0},
                  text_of_refs(claim->evidence_refs, arena), text_of_refs(claim->supersedes, arena), claim->author_ref,
                  search_assertion_status_name(claim->status), search_assertion_visibility_name(claim->visibility),
                  claim->confidence.set ? sql_from_double(claim->confidence.value) : (sql_value){0}, saved->inject);
    sql_draft_add(&upsert,
                  " ON CONFLICT (id) DO UPDATE SET (updated_at, " CONTENT("") ") = (excluded.updated_at, " CONTENT(
                      "excluded.") ")"
                                   " WHERE (" CONTENT("") ") IS NOT (" CONTENT("excluded.") ") RETURNING 1");
    /* SQLite counts a change, which raises the generation, only once its statement has run to the end. */
    bool changed = false;
    for (sql_row *row = sql_query_draft(db, &upsert); sql_next(row);)
        changed = true;
    return changed;
}

static bool is_stored(sql *db, oa_str id)
{
    return sql_number(db, "SELECT count(*) FROM assertions WHERE id = ?", id) > 0;
}

static void retire(sql *db, oa_str id, int64_t now)
{
    if (!is_stored(db, id))
        sql_fail(db, OA_ERROR_NOT_FOUND, "there is no claim `%.*s` to supersede",
                 OA_STR_ARG(oa_utf8_truncate(id, 200)));
    sql_run(db, "UPDATE assertions SET status = 'superseded', updated_at = ? WHERE id = ? AND status <> 'superseded'",
            now, id);
}

bool assertions_save(archive *store, assertion saved, oa_arena *arena, annotations_mutation *outcome, oa_error *error)
{
    search_assertion_claim_payload *claim = &saved.claim;
    claim->author_ref = claim->author_ref.len > 0 ? claim->author_ref : OA_STR(LOCAL_USER);
    claim->status = claim->status ? claim->status : SEARCH_ASSERTION_STATUS_ACTIVE;
    claim->visibility = claim->visibility ? claim->visibility : SEARCH_ASSERTION_VISIBILITY_PRIVATE;

    int64_t now = clock_now(archive_clock(store));
    sql *db = archive_write(store, ARCHIVE_USER);
    bool existed = is_stored(db, claim->assertion_id);
    for (size_t i = 0; i < claim->supersedes.count; i++)
        retire(db, claim->supersedes.items[i], now);
    bool changed = write_row(db, &saved, now, arena);
    outcome->status = changed ? ANNOTATIONS_MUTATION_STATUS_OK : ANNOTATIONS_MUTATION_STATUS_UNCHANGED;
    outcome->affected_count = changed;
    if (existed)
        outcome->detail = changed ? ANNOTATIONS_MUTATION_DETAIL_UPDATED : ANNOTATIONS_MUTATION_DETAIL_ALREADY_PRESENT;
    return archive_end(store, db, error);
}

bool assertions_delete(archive *store, oa_str id, annotations_mutation *outcome, oa_error *error)
{
    sql *db = archive_write(store, ARCHIVE_USER);
    outcome->affected_count = sql_run(db, "DELETE FROM assertions WHERE id = ?", id);
    outcome->status =
        outcome->affected_count > 0 ? ANNOTATIONS_MUTATION_STATUS_DELETED : ANNOTATIONS_MUTATION_STATUS_NOT_FOUND;
    return archive_end(store, db, error);
}

oa_str assertions_name(const char *prefix, const assertion *named, oa_arena *arena)
{
    const search_assertion_claim_payload *claim = &named->claim;
    search_assertion_claim_payload said = {.assertion_id = OA_STR(""),
                                           .kind = claim->kind,
                                           .target_ref = claim->target_ref,
                                           .scope_ref = claim->scope_ref,
                                           .key = claim->key,
                                           .body_text = claim->body_text,
                                           .value = claim->value};
    return oa_str_format(arena, "%s-%.*s", prefix, NAME_DIGITS,
                         sha256_hex(search_assertion_claim_payload_encode(&said, arena), arena).ptr);
}

oa_str assertions_id_of(search_assertion_kind kind, oa_str resource_id, oa_arena *arena)
{
    oa_buf id = {.arena = arena};
    oa_buf_printf(&id, "%s:", search_assertion_kind_name(kind).ptr);
    oa_buf_add(&id, resource_id);
    return oa_buf_str(&id);
}

oa_str assertions_resource_id(const assertion *resource)
{
    oa_str id = resource->claim.assertion_id;
    return oa_str_slice(id, search_assertion_kind_name(resource->claim.kind).len + 1, id.len);
}

oa_str assertions_time(int64_t ms, oa_arena *arena)
{
    return oa_str_format(arena, "%lld", (long long)ms);
}
