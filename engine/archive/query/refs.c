#include "engine/archive/query/refs.h"

#include "engine/archive/query/columns.h"
#include "engine/archive/query/tree.h"
#include "engine/archive/read/names.h"

#define SUMMARY_BYTES 200

/* Each takes what follows a reference's kind, and leaves that, in full, in `out->ref`. */
typedef bool finder(sql *db, oa_str id, oa_arena *arena, ref_target *out);

/* Cuts what follows the last colon off `id`. */
static oa_str cut_last(oa_str *id)
{
    const char *colon = memrchr(id->ptr, ':', id->len);
    size_t at = colon ? (size_t)(colon - id->ptr) : 0;
    oa_str last = oa_str_slice(*id, at + 1, id->len);
    id->len = at;
    return last;
}

static oa_str joined(oa_str first, oa_str second, oa_arena *arena)
{
    return oa_str_format(arena, "%.*s:%.*s", OA_STR_ARG(first), OA_STR_ARG(second));
}

static bool find_session(sql *db, oa_str id, oa_arena *arena, ref_target *out)
{
    session_name session;
    if (!names_look_up_session(db, id, arena, &session))
        return false;
    *out = (ref_target){.ref = session.public_id, .session_id = session.public_id, .key = {.session = session.id}};
    return true;
}

/* An identity key says the session twice. */
static oa_str said_once(oa_str session)
{
    size_t half = session.len / 2;
    oa_str first = oa_str_slice(session, 0, half);
    return session.len % 2 == 1 && session.ptr[half] == ':' &&
                   oa_str_equal(first, oa_str_slice(session, half + 1, session.len))
               ? first
               : session;
}

static bool find_message(sql *db, oa_str id, oa_arena *arena, ref_target *out)
{
    for (size_t at = 1; at < id.len; at++) {
        oa_str suffix = oa_str_slice(id, at, id.len);
        if (!(oa_str_starts_with(suffix, ":n:") || oa_str_starts_with(suffix, ":p:")) ||
            !find_session(db, said_once(oa_str_slice(id, 0, at)), arena, out))
            continue;
        sql_row *row = sql_first(
            db, "SELECT m.id FROM sessions s, messages m WHERE s.id = ? AND " IN_SESSION("m.id") " AND m.suffix = ?",
            out->key.session, suffix);
        if (!row)
            continue;
        out->key.id = sql_opt_int(row, 0);
        out->ref = out->message_id = oa_str_format(arena, "%s%.*s", out->session_id.ptr, OA_STR_ARG(suffix));
        return true;
    }
    return false;
}

static bool find_block(sql *db, oa_str id, oa_arena *arena, ref_target *out)
{
    int64_t position;
    if (!oa_str_to_int(cut_last(&id), &position) || !find_message(db, id, arena, out))
        return false;
    sql_row *row = sql_first(db,
                             "SELECT b.id FROM messages m, blocks b"
                             " WHERE m.id = ? AND b.id BETWEEN m.first_block AND m.last_block AND b.position = ?",
                             out->key.id, position);
    out->key.id = row ? sql_opt_int(row, 0) : (oa_opt_int){0};
    out->ref = oa_str_format(arena, "%s:%lld", out->ref.ptr, (long long)position);
    return row != NULL;
}

static bool find_action(sql *db, oa_str id, oa_arena *arena, ref_target *out)
{
    return find_block(db, id, arena, out) && sql_first(db, "SELECT 1 FROM actions WHERE id = ?", out->key.id);
}

static bool find_event(sql *db, oa_str id, oa_arena *arena, ref_target *out)
{
    oa_str kind = cut_last(&id);
    bool found = oa_str_is(kind, "session_started")
                     ? find_session(db, id, arena, out)
                     : oa_str_is(kind, "tool_finished") && find_block(db, id, arena, out) &&
                           sql_number(db, "SELECT result_block FROM actions WHERE id = ?", out->key.id);
    if (found)
        out->ref = joined(out->ref, kind, arena);
    return found;
}

static bool find_snapshot(sql *db, oa_str id, oa_arena *arena, ref_target *out)
{
    oa_str boundary = cut_last(&id);
    if (!find_session(db, id, arena, out))
        return false;
    out->ref = joined(out->ref, boundary, arena);
    return sql_number(db, "SELECT " SNAPSHOT_BOUNDARY " = ? FROM sessions s WHERE id = ?", boundary, out->key.session);
}

/* By the call that made it, or by its child where no call is known. */
static bool find_delegation(sql *db, oa_str id, oa_arena *arena, ref_target *out)
{
    sql_row *row = NULL;
    if (find_block(db, id, arena, out))
        row = sql_first(db, "SELECT parent, child FROM delegations WHERE action = ?", out->key.id);
    else if (find_session(db, id, arena, out))
        row =
            sql_first(db, "SELECT parent, child FROM delegations WHERE action IS NULL AND child = ?", out->key.session);
    if (!row)
        return false;
    out->key.session = sql_int(row, 0);
    out->key.other = sql_opt_int(row, 1);
    return true;
}

static bool find_assertion(sql *db, oa_str id, oa_arena *arena, ref_target *out)
{
    sql_row *row = sql_first(db, "SELECT place, session_id FROM user.assertions WHERE id = ?", id);
    if (row)
        *out = (ref_target){.ref = id, .session_id = sql_text(row, 1, arena), .key = {.id = sql_opt_int(row, 0)}};
    return row != NULL;
}

static const struct kind {
    const char *name;
    query_unit unit; /* whose row shows it */
    finder *find;
    bool may_be_bare;
} kinds[] = {
    {"message", QUERY_UNIT(MESSAGE), find_message, .may_be_bare = true},
    {"block", QUERY_UNIT(BLOCK), find_block, .may_be_bare = true},
    {"session", QUERY_UNIT(RUN), find_session, .may_be_bare = true},
    {"action", QUERY_UNIT(ACTION), .find = find_action},
    {"run", QUERY_UNIT(RUN), .find = find_session},
    {"observed-event", QUERY_UNIT(OBSERVED_EVENT), .find = find_event},
    {"context-snapshot", QUERY_UNIT(CONTEXT_SNAPSHOT), .find = find_snapshot},
    {"delegation", QUERY_UNIT(DELEGATION), .find = find_delegation},
    {"assertion", QUERY_UNIT(ASSERTION), .find = find_assertion},
};

static bool find_as(const struct kind *kind, sql *db, oa_str id, oa_arena *arena, ref_target *out)
{
    if (!kind->find(db, id, arena, out))
        return false;
    out->kind = oa_cstr(kind->name);
    out->ref = joined(out->kind, out->ref, arena);
    out->key.unit = kind->unit;
    return true;
}

/* SESSION::MESSAGE::POSITION is the block MESSAGE:POSITION, and SESSION::MESSAGE the message. */
static oa_str id_in_evidence(oa_str ref, oa_arena *arena)
{
    const char *first = memmem(ref.ptr, ref.len, "::", 2);
    if (!first)
        return ref;
    oa_str id = oa_str_slice(ref, (size_t)(first - ref.ptr) + 2, ref.len), message = id;
    oa_str position = cut_last(&message);
    return oa_str_ends_with(message, ":") ? joined(oa_str_slice(message, 0, message.len - 1), position, arena) : id;
}

bool refs_find(sql *db, oa_str ref, oa_arena *arena, ref_target *out)
{
    ref = oa_str_trim(ref);
    if (ref.len == 0 || ref.len > QUERY_MAX_BYTES)
        return false;
    oa_str id = ref, name;
    oa_str_split(&id, ':', &name);
    for (const struct kind *kind = kinds; id.ptr && kind < kinds + OA_COUNT(kinds); kind++)
        if (oa_str_is(name, kind->name))
            return find_as(kind, db, id, arena, out);
    id = id_in_evidence(ref, arena);
    for (const struct kind *kind = kinds; kind->may_be_bare; kind++)
        if (find_as(kind, db, id, arena, out))
            return true;
    return false;
}

static oa_str summary_of(const query_row *row)
{
    switch ((query_unit)row->which) {
    case QUERY_UNIT(MESSAGE):
        return row->message.text;
    case QUERY_UNIT(BLOCK):
        return row->block.text;
    case QUERY_UNIT(ACTION):
        return row->action.tool_name;
    case QUERY_UNIT(ASSERTION):
        return row->assertion.body_text;
    case QUERY_UNIT(OBSERVED_EVENT):
        return row->observed_event.summary;
    case QUERY_UNIT(DELEGATION):
        return row->delegation.instruction_preview;
    default:
        return (oa_str){0};
    }
}

static void add_session(sql *db, const ref_target *target, oa_arena *arena, units_resolution *out)
{
    sql_row *row = sql_first(db, "SELECT title FROM sessions WHERE public_id = ?", target->session_id);
    if (!row)
        return;
    out->title = sql_text(row, 0, arena);
    if (!oa_str_is(target->kind, "session"))
        OA_APPEND(arena, &out->object_refs, joined(OA_STR("session"), target->session_id, arena));
    OA_APPEND(arena, &out->evidence_refs,
              target->message_id.ptr ? oa_str_format(arena, "%s::%s", target->session_id.ptr, target->message_id.ptr)
                                     : target->session_id);
}

static void describe(sql *db, const ref_target *target, const query_row *row, oa_arena *arena, units_resolution *out)
{
    oa_str summary = summary_of(row);
    out->resolved = true;
    out->normalized_ref = target->ref;
    out->kind = target->kind;
    out->payload_kind = oa_cstr(query_source_of(target->key.unit)->singular);
    out->payload = search_query_unit_envelope_items_item_to_json(row, arena);
    out->summary = summary.ptr ? oa_utf8_truncate(summary, SUMMARY_BYTES) : summary;
    OA_APPEND(arena, &out->object_refs, target->ref);
    add_session(db, target, arena, out);
}

bool refs_resolve(archive *store, oa_str ref, oa_arena *arena, units_resolution *out, oa_error *error)
{
    *out = (units_resolution){.ref = ref};
    sql *db = archive_read(store);
    ref_target target;
    query_row row;
    size_t bytes = 0;
    if (refs_find(db, ref, arena, &target) && query_read_row(db, target.key, arena, &row, &bytes))
        describe(db, &target, &row, arena, out);
    else
        OA_APPEND(arena, &out->caveats, OA_STR("Nothing in the archive has this reference."));
    return archive_end(store, db, error);
}
