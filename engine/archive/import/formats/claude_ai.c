/* Claude.ai's export: each conversation is a list of messages, which newer exports tie to their parents. */
#include "engine/archive/import/fields.h"
#include "engine/archive/import/format.h"
#include "engine/archive/import/formats/anthropic.h"
#include "engine/archive/import/formats/tree.h"

static bool identify(const oa_json *record, oa_str path, oa_arena *arena, identity *found)
{
    (void)path;
    (void)arena;
    found->native_id = oa_json_string(fields_any(record, "uuid id"));
    found->as_of = fields_time(oa_json_get(record, "updated_at"));
    return oa_json_get(record, "chat_messages") != NULL;
}

static bool is_attached(const draft *message, size_t count, oa_str name)
{
    for (size_t i = 0; i < count; i++)
        if (oa_str_equal(message->attachments.items[i].name, name))
            return true;
    return false;
}

/* `files` names again those that `attachments` has. */
static void add_files(draft *message, const oa_json *files)
{
    size_t earlier = message->attachments.count;
    for (size_t i = 0; i < oa_json_items(files).count; i++) {
        const oa_json *file = &files->array.items[i];
        oa_str text = fields_text(file, "extracted_content");
        draft_attachment attachment = {
            .native_id = oa_json_string(fields_any(file, "file_uuid id")),
            .name = fields_text(file, "file_name"),
            .media_type = fields_text(file, "file_type"),
            .size = fields_int(oa_json_get(file, "file_size")),
        };
        message->has_paste |= text.ptr && (!attachment.name.ptr || oa_str_starts_with(attachment.name, "paste"));
        if (text.ptr || !is_attached(message, earlier, attachment.name))
            draft_attach(message, TRANSCRIPTS_BLOCK_DOCUMENT, attachment, text);
    }
}

static bool fill(transcript *session, draft *message, const oa_json *source, const oa_json *conversation)
{
    message->role = draft_role_named(fields_text(source, "sender"));
    if (message->role == TRANSCRIPTS_ROLE_ASSISTANT)
        message->model = fields_text(conversation, "model");
    anthropic_add_content(session, message, oa_json_get(source, "content"));
    if (message->blocks.count == 0)
        draft_add(message, TRANSCRIPTS_BLOCK_TEXT, fields_text(source, "text"));
    add_files(message, oa_json_get(source, "attachments"));
    add_files(message, oa_json_get(source, "files"));
    return true;
}

static void read_conversation(transcript *session, const oa_json *record, oa_arena *arena)
{
    transcript_set_title(session, TRANSCRIPTS_TITLE_ORIGIN, fields_text(record, "name"));
    transcript_set(session, TRANSCRIPT_PROJECT, fields_text(record, "project_uuid"));
    transcript_see_time(session, fields_time(oa_json_get(record, "created_at")));
    transcript_see_time(session, fields_time(oa_json_get(record, "updated_at")));

    oa_json_array messages = oa_json_items(oa_json_get(record, "chat_messages"));
    tree nodes = {.leaf_id = fields_text(record, "current_leaf_message_uuid"), .fill = fill, .conversation = record};
    for (size_t i = 0; i < messages.count; i++) {
        const oa_json *source = &messages.items[i];
        tree_node node = {
            .id = fields_text(source, "uuid"),
            .parent_id = fields_text(source, "parent_message_uuid"),
            .time = fields_time(oa_json_get(source, "created_at")),
            .message = source,
        };
        if (!node.id.ptr)
            node.id = oa_str_format(arena, "%zu", i);
        if (!node.parent_id.ptr && i > 0)
            node.parent_id = nodes.items[i - 1].id;
        OA_APPEND(arena, &nodes, node);
    }
    if (!nodes.leaf_id.ptr && nodes.count > 0)
        nodes.leaf_id = nodes.items[nodes.count - 1].id;
    tree_add_messages(&nodes, session, arena);
}

const format claude_ai_format = {
    .name = "claude-ai",
    .origin = "claude-ai-export",
    .is_export = true,
    .identify = identify,
    .read = read_conversation,
};
