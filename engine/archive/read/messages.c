#include "engine/archive/read/messages.h"

#include "engine/archive/read/lineage.h"

#include <inttypes.h>

#define PAGE_TEXT_BYTES ((size_t)16 << 20)
#define DETAIL_MESSAGES 10000

static browse_attachment_list attachments_between(sql *db, session_name session, int64_t first, int64_t last,
                                                  oa_arena *arena)
{
    browse_attachment_list attachments = {0};
    sql_row *row = sql_query(db,
                             "SELECT ? || m.suffix, a.native_id, a.name, a.media_type, a.size"
                             " FROM attachments a JOIN messages m ON m.id = a.message"
                             " WHERE a.message BETWEEN ? AND ? ORDER BY a.message, a.position",
                             session.public_id, first, last);
    while (sql_next(row))
        OA_APPEND(arena, &attachments,
                  (browse_attachment){
                      .message_id = sql_text(row, 0, arena),
                      .attachment_id = sql_text(row, 1, arena),
                      .name = sql_text(row, 2, arena),
                      .mime_type = sql_text(row, 3, arena),
                      .size_bytes = sql_opt_int(row, 4),
                  });
    return attachments;
}

browse_attachments messages_attachments(sql *db, session_name session, oa_arena *arena)
{
    browse_attachment_list items =
        attachments_between(db, session, ARCHIVE_FIRST_ID(session.id), ARCHIVE_LAST_ID(session.id), arena);
    return (browse_attachments){.session_id = session.public_id, .items = items, .total = (int64_t)items.count};
}

static void add_action(sql *db, session_name session, int64_t action, oa_arena *arena, browse_block *block)
{
    sql_row *row = sql_first(db,
                             "SELECT ? || m.suffix || ':' || (a.id - m.first_block), a.tool, a.kind, a.command, a.path,"
                             " a.is_error, a.exit_code, a.child_public_id"
                             " FROM actions a JOIN messages m ON m.id = a.message WHERE a.id = ?",
                             session.public_id, action);
    if (!row)
        return;
    block->tool_use_block_id = sql_text(row, 0, arena);
    block->tool_name = sql_text(row, 1, arena);
    block->action = sql_text(row, 2, arena);
    block->command = sql_text(row, 3, arena);
    block->path = sql_text(row, 4, arena);
    block->is_error = (oa_opt_bool){.set = sql_opt_int(row, 5).set, .value = sql_int(row, 5) != 0};
    block->exit_code = sql_opt_int(row, 6);
    block->child_session_id = sql_text(row, 7, arena);
}

static void add_blocks(sql *db, session_name session, int64_t first, int64_t last, oa_arena *arena,
                       browse_message *message)
{
    oa_buf text = {.arena = arena};
    sql_row *row =
        sql_query(db, "SELECT position, type, text, action FROM blocks WHERE id BETWEEN ? AND ?", first, last);
    while (sql_next(row)) {
        browse_block block = {
            .id = oa_str_format(arena, "%s:%" PRId64, message->id.ptr, sql_int(row, 0)),
            .type = sql_text(row, 1, arena),
            .text = sql_text(row, 2, arena),
        };
        if (sql_opt_int(row, 3).set)
            add_action(db, session, sql_int(row, 3), arena, &block);
        if (text.len > 0 && block.text.len > 0)
            oa_buf_putc(&text, '\n');
        oa_buf_add(&text, block.text);
        OA_APPEND(arena, &message->blocks, block);
    }
    message->text = oa_buf_str(&text);
}

static browse_message read_message(sql *db, session_name session, sql_row *row, oa_arena *arena)
{
    browse_message message = {
        .position = sql_int(row, 0) - ARCHIVE_FIRST_ID(session.id),
        .id = sql_text(row, 1, arena),
        .parent_message_id = sql_text(row, 2, arena),
        .role = sql_text(row, 3, arena),
        .timestamp = names_time(row, 4, arena),
        .message_type = sql_text(row, 5, arena),
        .material_origin = sql_text(row, 6, arena),
        .model = sql_text(row, 7, arena),
        .variant_index = sql_int(row, 8),
        .is_active_path = sql_int(row, 9),
        .word_count = sql_int(row, 10),
        .has_tool_use = sql_int(row, 11),
        .has_thinking = sql_int(row, 12),
        .attachments = attachments_between(db, session, sql_int(row, 0), sql_int(row, 0), arena),
    };
    message.target_ref =
        search_target_ref_payload_to_json(names_target_ref(session.public_id, message.id, arena), arena);
    message.anchor = names_anchor(session.public_id, message.id, arena);
    add_blocks(db, session, sql_int(row, 13), sql_int(row, 14), arena, &message);
    return message;
}

static browse_message_list read_messages(sql *db, session_name session, int64_t offset, int64_t limit, oa_arena *arena)
{
    browse_message_list messages = {0};
    sql_row *row =
        sql_query(db,
                  "SELECT m.id, ?1 || m.suffix, ?1 || p.suffix, m.role, m.time, m.type, m.material_origin,"
                  " m.model, m.variant, m.is_active, m.words, m.has_tool_use, m.has_thinking,"
                  " m.first_block, m.last_block FROM messages m LEFT JOIN messages p ON p.id = m.parent"
                  " WHERE m.id BETWEEN ?2 AND ?3 ORDER BY m.id LIMIT ?4 OFFSET ?5",
                  session.public_id, ARCHIVE_FIRST_ID(session.id), ARCHIVE_LAST_ID(session.id), limit, offset);
    for (size_t bytes = 0; bytes < PAGE_TEXT_BYTES && sql_next(row);
         bytes += messages.items[messages.count - 1].text.len)
        OA_APPEND(arena, &messages, read_message(db, session, row, arena));
    return messages;
}

static int64_t lowered(int64_t limit)
{
    return limit < MESSAGES_MAX_LIMIT ? limit : MESSAGES_MAX_LIMIT;
}

browse_message_page messages_page(sql *db, session_name session, int64_t offset, int64_t limit, oa_arena *arena)
{
    browse_message_page page = {
        .session_id = session.public_id,
        .messages = read_messages(db, session, offset, lowered(limit), arena),
        .total = sql_number(db, "SELECT messages FROM sessions WHERE id = ?", session.id),
        .limit = lowered(limit),
        .offset = offset,
        .lineage_complete = lineage_is_complete(db, session.id),
    };
    if (page.messages.count > 0 && offset + (int64_t)page.messages.count < page.total)
        page.next_offset = oa_some_int(offset + (int64_t)page.messages.count);
    return page;
}

browse_message_page messages_around(sql *db, session_name session, oa_str message, int64_t limit, oa_arena *arena)
{
    sql_row *row = sql_first(db,
                             "SELECT (SELECT count(*) FROM messages WHERE id >= ?1 AND id < m.id) FROM messages m"
                             " WHERE m.id BETWEEN ?1 AND ?2 AND ?3 || m.suffix = ?4",
                             ARCHIVE_FIRST_ID(session.id), ARCHIVE_LAST_ID(session.id), session.public_id, message);
    if (!row)
        sql_fail(db, OA_ERROR_NOT_FOUND, "%s has no such message", session.public_id.ptr);
    return messages_page(db, session, row ? sql_int(row, 0) / lowered(limit) * lowered(limit) : 0, limit, arena);
}

browse_session messages_with_session(sql *db, session_name session, oa_arena *arena)
{
    browse_session whole = session_read(db, session.id, arena);
    whole.messages = read_messages(db, session, 0, DETAIL_MESSAGES, arena);
    if (!whole.messages.items)
        whole.messages.items = OA_NEW(arena, browse_message);
    return whole;
}
