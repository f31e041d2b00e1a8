/* ChatGPT's export: each conversation is a map of nodes. */
#include "engine/archive/import/fields.h"
#include "engine/archive/import/format.h"
#include "engine/archive/import/formats/tree.h"
#include "engine/archive/import/records.h"

static bool identify(const oa_json *record, oa_str path, oa_arena *arena, identity *found)
{
    (void)path;
    (void)arena;
    found->native_id = oa_json_string(fields_any(record, "id conversation_id"));
    found->as_of = fields_time(oa_json_get(record, "update_time"));
    return oa_json_is(oa_json_get(record, "mapping"), OA_JSON_OBJECT) &&
           (found->native_id.ptr || oa_json_get(record, "current_node"));
}

static void add_part(draft *message, const oa_json *part)
{
    oa_str pointer = fields_text(part, "asset_pointer");
    bool is_image = oa_str_starts_with(fields_text(part, "content_type"), "image");
    draft_add(message, TRANSCRIPTS_BLOCK_TEXT, part->kind == OA_JSON_STRING ? part->string : fields_text(part, "text"));
    if (pointer.ptr)
        draft_attach(message, is_image ? TRANSCRIPTS_BLOCK_IMAGE : TRANSCRIPTS_BLOCK_DOCUMENT,
                     (draft_attachment){.native_id = pointer, .size = fields_int(oa_json_get(part, "size_bytes"))},
                     (oa_str){0});
}

/* An uploaded image is both a part and an attachment. */
static void add_attachment(draft *message, const oa_json *upload)
{
    draft_attachment file = {
        .native_id = fields_text(upload, "id"),
        .name = fields_text(upload, "name"),
        .media_type = oa_json_string(fields_any(upload, "mime_type mimeType")),
        .size = fields_int(oa_json_get(upload, "size")),
    };
    for (size_t i = 0; file.native_id.ptr && i < message->attachments.count; i++) {
        if (oa_str_ends_with(message->attachments.items[i].native_id, file.native_id.ptr)) {
            message->attachments.items[i] = file;
            return;
        }
    }
    draft_attach(message, TRANSCRIPTS_BLOCK_DOCUMENT, file, (oa_str){0});
}

static oa_str join_members(const oa_json *object, const char *keys, oa_arena *arena)
{
    oa_buf text = {.arena = arena};
    for (oa_str rest = oa_cstr(keys), key; oa_str_split(&rest, ' ', &key);)
        fields_add_line(&text, fields_prose(oa_json_find(object, key), arena));
    return oa_buf_str(&text);
}

static void add_content(transcript *session, draft *message, const oa_json *content)
{
    oa_str type = fields_text(content, "content_type");
    oa_json_array parts = oa_json_items(oa_json_get(content, "parts"));
    oa_json_array thoughts = oa_json_items(oa_json_get(content, "thoughts"));
    for (size_t i = 0; i < parts.count; i++)
        add_part(message, &parts.items[i]);
    for (size_t i = 0; i < thoughts.count; i++)
        draft_add(message, TRANSCRIPTS_BLOCK_THINKING,
                  join_members(&thoughts.items[i], "summary content", message->arena));

    oa_str text =
        join_members(content, "title url text result summary content user_profile user_instructions model_set_context",
                     message->arena);
    if (oa_str_ends_with(type, "editable_context"))
        message->type = TRANSCRIPTS_TYPE_CONTEXT;
    if (oa_str_is(type, "code"))
        draft_add(message, TRANSCRIPTS_BLOCK_CODE, text);
    else
        draft_add(message, oa_str_is(type, "reasoning_recap") ? TRANSCRIPTS_BLOCK_THINKING : TRANSCRIPTS_BLOCK_TEXT,
                  text);
    if (content && message->blocks.count == 0 && !message->type && !oa_json_get(content, "parts") &&
        !fields_is_among(type, "text code thoughts execution_output tether_browsing_display"))
        transcript_skip_unknown(session, "content", type);
}

/* Takes the words out of the message, and leaves its images. */
static oa_str take_text(draft *message)
{
    oa_buf text = {.arena = message->arena};
    size_t kept = 0;
    for (size_t i = 0; i < message->blocks.count; i++) {
        if (message->blocks.items[i].type == TRANSCRIPTS_BLOCK_IMAGE)
            message->blocks.items[kept++] = message->blocks.items[i];
        else
            fields_add_line(&text, message->blocks.items[i].text);
    }
    message->blocks.count = kept;
    return oa_buf_str(&text);
}

static void make_call(draft *message, oa_str tool)
{
    oa_error ignored;
    oa_json text = {.kind = OA_JSON_STRING, .string = take_text(message)};
    const oa_json *input =
        oa_str_starts_with(text.string, "{") ? record_parse(text.string, message->arena, &ignored) : NULL;
    draft_add_call(message, message->native_id, tool, input ? input : &text);
}

static void make_result(draft *message, const oa_json *source)
{
    oa_str status = oa_json_string(fields_at(source, "metadata.aggregate_result.status"));
    draft_add_result(message, message->parent_id, take_text(message))->is_error =
        oa_str_starts_with(status, "failed") ||
        oa_str_is(oa_json_string(fields_at(source, "content.content_type")), "system_error");
    message->type = TRANSCRIPTS_TYPE_TOOL_RESULT;
}

/* The empty nodes that each conversation starts with are no messages. */
static bool fill(transcript *session, draft *message, const oa_json *source, const oa_json *conversation)
{
    oa_str recipient = fields_text(source, "recipient");
    oa_json_array uploads = oa_json_items(fields_at(source, "metadata.attachments"));
    message->role = draft_role_named(oa_json_string(fields_at(source, "author.role")));
    add_content(session, message, oa_json_get(source, "content"));
    for (size_t i = 0; i < uploads.count; i++)
        add_attachment(message, &uploads.items[i]);
    if (message->blocks.count == 0)
        return false;
    if (message->role == TRANSCRIPTS_ROLE_TOOL)
        make_result(message, source);
    if (message->role != TRANSCRIPTS_ROLE_ASSISTANT)
        return true;
    message->model = fields_text(oa_json_get(source, "metadata"), "model_slug");
    if (!message->model.ptr)
        message->model = fields_text(conversation, "default_model_slug");
    if (recipient.ptr && !oa_str_is(recipient, "all"))
        make_call(message, recipient);
    return true;
}

static void read_conversation(transcript *session, const oa_json *record, oa_arena *arena)
{
    transcript_set_title(session, TRANSCRIPTS_TITLE_ORIGIN, fields_text(record, "title"));
    transcript_set(session, TRANSCRIPT_PROJECT,
                   oa_json_string(fields_any(record, "gizmo_id conversation_template_id")));
    transcript_see_time(session, fields_time(oa_json_get(record, "create_time")));
    transcript_see_time(session, fields_time(oa_json_get(record, "update_time")));

    tree nodes = {.leaf_id = fields_text(record, "current_node"), .fill = fill, .conversation = record};
    oa_json_object mapping = oa_json_members(oa_json_get(record, "mapping"));
    for (size_t i = 0; i < mapping.count; i++) {
        const oa_json *node = &mapping.members[i].value;
        OA_APPEND(arena, &nodes,
                  (tree_node){.id = mapping.members[i].key,
                              .parent_id = fields_text(node, "parent"),
                              .time = fields_time(fields_at(node, "message.create_time")),
                              .message = fields_any(node, "message")});
    }
    tree_add_messages(&nodes, session, arena);
}

const format chatgpt_format = {
    .name = "chatgpt",
    .origin = "chatgpt-export",
    .is_export = true,
    .identify = identify,
    .read = read_conversation,
};
