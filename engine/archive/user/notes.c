#include "engine/archive/user/notes.h"

#include "engine/archive/query/refs.h"
#include "engine/archive/query/tree.h"
#include "engine/archive/read/names.h"

#include <ctype.h>

#define MAX_TAG_BYTES 200

/* Public ids. The message is absent for a whole session, and in a filter the session may be too. */
typedef struct place {
    oa_str session;
    oa_str message;
} place;

/* By its whole id, or by its native id in the session. */
static bool find_message(sql *db, place *at, oa_arena *arena)
{
    ref_target found;
    if (!refs_find(db, oa_str_format(arena, "message:%.*s", OA_STR_ARG(at->message)), arena, &found) &&
        !refs_find(db, oa_str_format(arena, "message:%.*s:n:%.*s", OA_STR_ARG(at->session), OA_STR_ARG(at->message)),
                   arena, &found))
        return false;
    if (at->session.len > 0 && !oa_str_equal(at->session, found.session_id))
        return false;
    *at = (place){found.session_id, found.message_id};
    return true;
}

oa_str notes_session_in(oa_str id)
{
    for (size_t at = 0; at < id.len; at++) {
        oa_str rest = oa_str_slice(id, at, id.len);
        if (oa_str_starts_with(rest, ":n:") || oa_str_starts_with(rest, ":p:"))
            return oa_str_slice(id, 0, at);
    }
    return id;
}

static place place_named(note_target target)
{
    bool id_is_message = target.type ? target.type == ANNOTATIONS_TARGET_TYPE_MESSAGE
                                     : notes_session_in(target.target_id).len < target.target_id.len;
    place at = {target.session_id, target.message_id};
    if (at.message.len == 0)
        at.message = id_is_message && target.target_id.len > 0 ? target.target_id : (oa_str){0};
    if (!id_is_message && target.target_id.len > 0 && target.message_id.len == 0)
        at.session = target.target_id;
    return at;
}

/* What is not archived stays as it was typed. */
static place look_up(sql *db, note_target target, oa_arena *arena)
{
    place at = place_named(target);
    session_name session;
    if (names_look_up_session(db, at.session, arena, &session))
        at.session = session.public_id;
    if (at.message.ptr)
        find_message(db, &at, arena);
    return at;
}

static void require(sql *db, note_target target, oa_arena *arena, place *out)
{
    *out = place_named(target);
    session_name session, owner;
    if (target.type && (target.type == ANNOTATIONS_TARGET_TYPE_MESSAGE) != (out->message.ptr != NULL))
        sql_fail(db, OA_ERROR_INVALID, "`target_type` must be message when there is a `message_id`, and only then");
    if (!names_find_session(db, target.session_id, arena, &owner) ||
        !names_find_session(db, out->session, arena, &session))
        return;
    out->session = session.public_id;
    if (session.id != owner.id)
        sql_fail(db, OA_ERROR_INVALID, "`target_id` and `session_id` name different sessions");
    if (out->message.ptr && !find_message(db, out, arena))
        sql_fail(db, OA_ERROR_NOT_FOUND, "%s has no message `%.*s`", out->session.ptr, QUERY_QUOTED(out->message));
}

static annotations_target_type type_of(place at)
{
    return at.message.ptr ? ANNOTATIONS_TARGET_TYPE_MESSAGE : ANNOTATIONS_TARGET_TYPE_SESSION;
}

static oa_str id_of(place at)
{
    return at.message.ptr ? at.message : at.session;
}

/* Starts the assertion and the outcome of a change to what is attached to the target. */
static bool begin_change(archive *store, note_target target, bool is_adding, oa_arena *arena, assertion *note,
                         annotations_mutation *out, oa_error *error)
{
    sql *db = archive_read(store);
    place at;
    if (is_adding)
        require(db, target, arena, &at);
    else
        at = look_up(db, target, arena);
    note->session_id = out->session_id = at.session;
    note->message_id = out->message_id = at.message;
    out->target_type = type_of(at);
    out->target_id = id_of(at);
    note->claim.target_ref =
        oa_str_format(arena, "%s:%.*s", annotations_target_type_name(type_of(at)).ptr, OA_STR_ARG(id_of(at)));
    return archive_end(store, db, error);
}

/* A mark or a tag is there or not, so its name and its target are its id. */
static bool change_label(archive *store, note_target target, assertion label, bool is_adding, oa_arena *arena,
                         annotations_mutation *out, oa_error *error)
{
    search_assertion_claim_payload *claim = &label.claim;
    out->operation =
        oa_str_format(arena, "%s.%s", search_assertion_kind_name(claim->kind).ptr, is_adding ? "add" : "delete");
    if (!begin_change(store, target, is_adding, arena, &label, out, error))
        return false;
    claim->assertion_id = assertions_id_of(claim->kind, assertions_name(claim->key.ptr, &label, arena), arena);
    return is_adding ? assertions_save(store, label, arena, out, error)
                     : assertions_delete(store, claim->assertion_id, out, error);
}

static bool change_mark(archive *store, note_target target, annotations_mark_type type, bool is_adding, oa_arena *arena,
                        annotations_mutation *out, oa_error *error)
{
    assertion mark = {.claim = {.kind = ASSERTION_KIND(MARK), .key = annotations_mark_type_name(type)}};
    *out = (annotations_mutation){.mark_type = type};
    return change_label(store, target, mark, is_adding, arena, out, error);
}

bool notes_add_mark(archive *store, note_target target, annotations_mark_type type, oa_arena *arena,
                    annotations_mutation *out, oa_error *error)
{
    return change_mark(store, target, type, true, arena, out, error);
}

bool notes_delete_mark(archive *store, note_target target, annotations_mark_type type, oa_arena *arena,
                       annotations_mutation *out, oa_error *error)
{
    return change_mark(store, target, type, false, arena, out, error);
}

static bool list_notes(archive *store, note_target target, search_assertion_kind kind, oa_str key, oa_arena *arena,
                       assertion_list *out, oa_error *error)
{
    sql *db = archive_read(store);
    place at = look_up(db, target, arena);
    assertion_filter filter = {.kinds = {.items = &kind, .count = 1},
                               .key = key,
                               .session_id = at.session,
                               .message_id = at.message,
                               .target_type = target.type};
    if (target.target_id.len > 0)
        filter.target_type = type_of(at);
    *out = assertions_list(db, &filter, arena);
    return archive_end(store, db, error);
}

bool notes_list_marks(archive *store, note_target target, annotations_mark_type type, oa_arena *arena,
                      annotations_mark_list *out, oa_error *error)
{
    assertion_list stored;
    if (!list_notes(store, target, ASSERTION_KIND(MARK), annotations_mark_type_name(type), arena, &stored, error))
        return false;
    *out = (annotations_mark_list){.total = (int64_t)stored.count};
    for (size_t i = 0; i < stored.count; i++) {
        place at = {stored.items[i].session_id, stored.items[i].message_id};
        *OA_PUSH(arena, &out->items) = (annotations_mark){
            .mark_type = annotations_mark_type_named(stored.items[i].claim.key),
            .target_type = type_of(at),
            .target_id = id_of(at),
            .session_id = at.session,
            .message_id = at.message,
            .created_at = assertions_time(stored.items[i].claim.created_at_ms, arena),
        };
    }
    return true;
}

/* A comma would split it in the filters `tag` and `exclude_tag`. */
static bool change_tag(archive *store, oa_str session, oa_str typed, bool is_adding, oa_arena *arena,
                       annotations_mutation *out, oa_error *error)
{
    typed = oa_str_trim(typed);
    bool is_sound = typed.len > 0 && typed.len <= MAX_TAG_BYTES && oa_utf8_is_valid(typed);
    oa_buf name = {.arena = arena};
    for (size_t i = 0; is_sound && i < typed.len; i++) {
        is_sound = typed.ptr[i] != ',' && !iscntrl((unsigned char)typed.ptr[i]);
        oa_buf_putc(&name, (char)tolower((unsigned char)typed.ptr[i]));
    }
    if (!is_sound)
        return oa_fail(error, OA_ERROR_INVALID, "a tag is one line of up to %d bytes, with no comma", MAX_TAG_BYTES);
    assertion tag = {.claim = {.kind = ASSERTION_KIND(TAG), .key = oa_buf_str(&name)}};
    *out = (annotations_mutation){0};
    return change_label(store, (note_target){.session_id = session}, tag, is_adding, arena, out, error);
}

bool notes_add_tag(archive *store, oa_str session, oa_str tag, oa_arena *arena, annotations_mutation *out,
                   oa_error *error)
{
    return change_tag(store, session, tag, true, arena, out, error);
}

bool notes_delete_tag(archive *store, oa_str session, oa_str tag, oa_arena *arena, annotations_mutation *out,
                      oa_error *error)
{
    return change_tag(store, session, tag, false, arena, out, error);
}

bool notes_list_tags(archive *store, oa_str session, oa_arena *arena, annotations_tag_list *out, oa_error *error)
{
    *out = (annotations_tag_list){0};
    sql *db = archive_read(store);
    place at = look_up(db, (note_target){.session_id = session}, arena);
    sql_row *row = sql_query(db,
                             "SELECT tag, count(*) FROM user.session_tags WHERE coalesce(?1, '') IN ('', session_id)"
                             " GROUP BY tag ORDER BY tag",
                             at.session);
    for (; sql_next(row); out->total++)
        OA_APPEND(arena, &out->items, {.tag = sql_text(row, 0, arena), .session_count = sql_int(row, 1)});
    return archive_end(store, db, error);
}

bool notes_save_annotation(archive *store, const annotations_annotation_request *request, oa_arena *arena,
                           annotations_mutation *out, oa_error *error)
{
    assertion note = {.claim = {.kind = ASSERTION_KIND(ANNOTATION), .body_text = request->note_text}};
    *out = (annotations_mutation){.operation = OA_STR("annotation.save"), .resource_type = OA_STR("annotation")};
    if (!begin_change(store, NOTE_TARGET(request), true, arena, &note, out, error))
        return false;
    out->resource_id =
        request->annotation_id.ptr ? request->annotation_id : assertions_name("annotation", &note, arena);
    note.claim.assertion_id = assertions_id_of(note.claim.kind, out->resource_id, arena);
    return assertions_save(store, note, arena, out, error);
}

annotations_annotation notes_annotation_of(const assertion *stored, oa_arena *arena)
{
    place at = {stored->session_id, stored->message_id};
    return (annotations_annotation){
        .annotation_id = assertions_resource_id(stored),
        .note_text = stored->claim.body_text,
        .target_type = type_of(at),
        .target_id = id_of(at),
        .session_id = at.session,
        .message_id = at.message,
        .created_at = assertions_time(stored->claim.created_at_ms, arena),
        .updated_at = assertions_time(stored->claim.updated_at_ms, arena),
    };
}

bool notes_list_annotations(archive *store, note_target target, oa_arena *arena, annotations_annotation_list *out,
                            oa_error *error)
{
    assertion_list stored;
    if (!list_notes(store, target, ASSERTION_KIND(ANNOTATION), (oa_str){0}, arena, &stored, error))
        return false;
    *out = (annotations_annotation_list){.total = (int64_t)stored.count};
    for (size_t i = 0; i < stored.count; i++)
        OA_APPEND(arena, &out->items, notes_annotation_of(&stored.items[i], arena));
    return true;
}
