#include "engine/archive/read/session.h"

oa_str_list session_texts(sql_row *rows, oa_arena *arena)
{
    oa_str_list texts = {.items = OA_NEW(arena, oa_str), .capacity = 1};
    while (sql_next(rows))
        OA_APPEND(arena, &texts, sql_text(rows, 0, arena));
    return texts;
}

browse_session session_read(sql *db, int64_t session, oa_arena *arena)
{
    sql_row *row = sql_first(db,
                             "SELECT public_id, coalesce(title, native_id), origin, created_at, updated_at, messages,"
                             " words, model, repo, git_branch, cwd, parent_public_id, branch_type"
                             " FROM sessions WHERE id = ?",
                             session);
    if (!row)
        return (browse_session){0};
    browse_session found = {
        .id = sql_text(row, 0, arena),
        .title = sql_text(row, 1, arena),
        .origin = sql_text(row, 2, arena),
        .created_at = names_time(row, 3, arena),
        .updated_at = names_time(row, 4, arena),
        .message_count = sql_int(row, 5),
        .word_count = sql_int(row, 6),
        .model = sql_text(row, 7, arena),
        .repo = sql_text(row, 8, arena),
        .git_branch = sql_text(row, 9, arena),
        .cwd_display = sql_text(row, 10, arena),
        .parent_id = sql_text(row, 11, arena),
        .branch_type = sql_text(row, 12, arena),
    };
    found.tags = session_texts(
        sql_query(db, "SELECT tag FROM user.session_tags WHERE session_id = ? ORDER BY tag", found.id), arena);
    return found;
}

search_reader_action_availability_payload_map session_reader_actions(oa_arena *arena)
{
    static const char *const names[] = {"open", "copy_link", "annotate"};
    search_reader_action_availability_payload_map actions = {0};
    for (size_t i = 0; i < OA_COUNT(names); i++)
        OA_APPEND(arena, &actions,
                  (search_reader_action_availability_payload_entry){
                      .key = oa_cstr(names[i]),
                      .value = {.enabled = oa_some_bool(true),
                                .state = SEARCH_READER_ACTION_AVAILABILITY_PAYLOAD_STATE_ENABLED},
                  });
    return actions;
}

search_session_summary_envelope session_summary(sql *db, int64_t session, oa_arena *arena)
{
    browse_session found = session_read(db, session, arena);
    sql_row *row = sql_first(db, "SELECT title_source FROM sessions WHERE id = ?", session);
    search_session_summary_envelope summary = {
        .id = found.id,
        .origin = found.origin,
        .title = found.title,
        .title_source = row ? sql_text(row, 0, arena) : (oa_str){0},
        .message_count = oa_some_int(found.message_count),
        .target_ref = names_target_ref(found.id, (oa_str){0}, arena),
        .anchor = names_anchor(found.id, (oa_str){0}, arena),
        .actions = OA_NEW(arena, search_session_summary_envelope_actions),
        .created_at = found.created_at,
        .updated_at = found.updated_at,
    };
    summary.actions->extra = session_reader_actions(arena);
    return summary;
}

static void add_details(sql *db, int64_t session, oa_arena *arena, search_session_list_envelope *item)
{
    sql_row *row = sql_first(db,
                             "SELECT title_source, tool_use_messages, thinking_messages, paste_messages"
                             " FROM sessions WHERE id = ?",
                             session);
    if (!row)
        return;
    item->title_source = sql_text(row, 0, arena);
    item->flags = OA_NEW(arena, search_session_flags_payload);
    *item->flags = (search_session_flags_payload){
        .has_tool_use = oa_some_bool(sql_int(row, 1) > 0),
        .has_thinking = oa_some_bool(sql_int(row, 2) > 0),
        .has_paste_evidence = oa_some_bool(sql_int(row, 3) > 0),
    };
    item->parent_refs = session_texts(
        sql_query(db, "SELECT 'session:' || parent_public_id FROM sessions WHERE id = ? AND parent_public_id NOT NULL",
                  session),
        arena);
    item->child_refs = session_texts(
        sql_query(db, "SELECT 'session:' || public_id FROM sessions WHERE parent_public_id = ? ORDER BY id", item->id),
        arena);
}

search_session_list_envelope session_list_item(sql *db, int64_t session, oa_arena *arena)
{
    browse_session found = session_read(db, session, arena);
    search_session_list_envelope item = {
        .id = found.id,
        .origin = found.origin,
        .title = found.title,
        .target_ref = names_target_ref(found.id, (oa_str){0}, arena),
        .anchor = names_anchor(found.id, (oa_str){0}, arena),
        .actions = OA_NEW(arena, search_session_list_envelope_actions),
        .created_at = found.created_at,
        .updated_at = found.updated_at,
        .message_count = oa_some_int(found.message_count),
        .tags = found.tags,
        .words = oa_some_int(found.word_count),
        .repo = found.repo,
        .cwd_display = found.cwd_display,
    };
    item.actions->extra = session_reader_actions(arena);
    add_details(db, session, arena, &item);
    return item;
}

browse_raw session_raw(sql *db, int64_t session, oa_arena *arena)
{
    browse_session found = session_read(db, session, arena);
    browse_raw raw = {
        .id = found.id,
        .origin = found.origin,
        .title = found.title,
        .git_branch = found.git_branch,
        .branch_type = found.branch_type,
        .parent_id = found.parent_id,
    };
    if (found.cwd_display.ptr)
        OA_APPEND(arena, &raw.working_directories, found.cwd_display);
    sql_row *row = sql_query(db,
                             "SELECT coalesce(s.content_hash, ''), f.path, s.copy_bytes, f.acquired_at, f.parsed_at"
                             " FROM sessions s, sources f WHERE s.id = ? AND (f.id = s.source OR f.session = s.id)"
                             " ORDER BY f.id",
                             session);
    while (sql_next(row))
        OA_APPEND(arena, &raw.raw_artifacts,
                  (browse_raw_artifact){
                      .raw_id = sql_text(row, 0, arena),
                      .source_path = sql_text(row, 1, arena),
                      .blob_size = sql_int(row, 2),
                      .acquired_at = names_time(row, 3, arena),
                      .parsed_at = names_time(row, 4, arena),
                  });
    raw.raw_artifacts_total = (int64_t)raw.raw_artifacts.count;
    return raw;
}
