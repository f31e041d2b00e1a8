#include "engine/archive/read/names.h"

#include "engine/base/timestamp.h"

#define QUOTED_BYTES 120

/* Sorts after every character, so that a prefix is a range of an index. */
#define LAST_CHARACTER "char(1114111)"

/* A subagent's id is its parent's and more, so whatever starts the parent's starts the subagent's too. */
static const char *const lookups[] = {
    "SELECT id, public_id FROM sessions WHERE public_id = ?1",
    "SELECT id, public_id FROM sessions WHERE native_id = ?1 ORDER BY public_id",
    ("SELECT id, public_id FROM sessions WHERE (public_id > ?1 AND public_id < ?1 || " LAST_CHARACTER ")"
     " OR (native_id > ?1 AND native_id < ?1 || " LAST_CHARACTER ") ORDER BY public_id"),
};

static bool is_only_match(sql *db, sql_row *row, oa_str typed, oa_arena *arena, const session_name *first)
{
    oa_str beneath = oa_str_format(arena, "%s:", first->public_id.ptr);
    while (sql_next(row)) {
        oa_str other = sql_text(row, 1, arena);
        if (!oa_str_starts_with(other, beneath.ptr))
            return sql_fail(db, OA_ERROR_INVALID, "`%.*s` names several sessions, such as %s and %s",
                            OA_STR_ARG(oa_utf8_truncate(typed, QUOTED_BYTES)), first->public_id.ptr, other.ptr);
    }
    return true;
}

bool names_look_up_session(sql *db, oa_str typed, oa_arena *arena, session_name *out)
{
    for (size_t i = 0; i < OA_COUNT(lookups) && typed.len > 0; i++) {
        sql_row *row = sql_first(db, lookups[i], typed);
        if (!row)
            continue;
        *out = (session_name){.id = sql_int(row, 0), .public_id = sql_text(row, 1, arena)};
        return is_only_match(db, row, typed, arena, out);
    }
    return false;
}

bool names_find_session(sql *db, oa_str typed, oa_arena *arena, session_name *out)
{
    return names_look_up_session(db, typed, arena, out) ||
           sql_fail(db, OA_ERROR_NOT_FOUND, "the archive has no session `%.*s`",
                    OA_STR_ARG(oa_utf8_truncate(typed, QUOTED_BYTES)));
}

search_target_ref_payload *names_target_ref(oa_str session, oa_str message, oa_arena *arena)
{
    search_target_ref_payload *ref = OA_NEW(arena, search_target_ref_payload);
    *ref = (search_target_ref_payload){
        .target_type =
            message.ptr ? SEARCH_TARGET_REF_PAYLOAD_TARGET_TYPE_MESSAGE : SEARCH_TARGET_REF_PAYLOAD_TARGET_TYPE_SESSION,
        .target_id = message.ptr ? message : session,
        .session_id = session,
        .message_id = message,
        .identity_key = message.ptr
                            ? oa_str_format(arena, "message:%.*s:%.*s", OA_STR_ARG(session), OA_STR_ARG(message))
                            : oa_str_format(arena, "session:%.*s", OA_STR_ARG(session)),
    };
    return ref;
}

oa_str names_anchor(oa_str session, oa_str message, oa_arena *arena)
{
    oa_str id = message.ptr ? message : session;
    oa_buf anchor = {.arena = arena};
    oa_buf_puts(&anchor, message.ptr ? "message-" : "session-");
    for (size_t i = 0; i < id.len; i++)
        oa_buf_add_bytes(&anchor, id.ptr[i] == ':' ? "-" : &id.ptr[i], 1);
    return oa_buf_str(&anchor);
}

oa_str names_time(sql_row *row, int column, oa_arena *arena)
{
    oa_opt_int time = sql_opt_int(row, column);
    return time.set ? timestamp_format(time.value, arena) : (oa_str){0};
}
