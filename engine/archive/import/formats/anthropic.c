#include "engine/archive/import/formats/anthropic.h"

#include "engine/archive/import/fields.h"

static void add_file(draft *message, transcripts_block type, const oa_json *block)
{
    const oa_json *source = oa_json_get(block, "source");
    oa_str data = fields_text(source, "data");
    bool is_text = oa_str_is(fields_text(source, "type"), "text");
    draft_attachment file = {.name = fields_text(block, "title"), .media_type = fields_text(source, "media_type")};
    if (data.ptr) {
        size_t padding = (size_t)oa_str_ends_with(data, "=") + (size_t)oa_str_ends_with(data, "==");
        file.size = oa_some_int((int64_t)(is_text ? data.len : (data.len - padding) * 3 / 4));
    }
    draft_attach(message, type, file, is_text ? data : (oa_str){0});
}

static void add_result(draft *message, const oa_json *block)
{
    oa_str text = fields_prose(fields_any(block, "content output"), message->arena);
    draft_block *result = draft_add_result(message, fields_text(block, "tool_use_id"), text);
    result->is_error = oa_json_is_true(oa_json_get(block, "is_error"));
    if (result->is_error)
        result->exit_code = fields_number_after(oa_str_slice(text, 0, 32), "Exit code ");
}

static void add_block(transcript *session, draft *message, const oa_json *block)
{
    oa_str type = fields_text(block, "type");
    if (oa_str_ends_with(type, "tool_use"))
        draft_add_call(message, fields_text(block, "id"), fields_text(block, "name"), oa_json_get(block, "input"));
    else if (oa_str_ends_with(type, "tool_result"))
        add_result(message, block);
    else if (oa_str_ends_with(type, "thinking"))
        draft_add_block(message, TRANSCRIPTS_BLOCK_THINKING, fields_text(block, "thinking"));
    else if (oa_str_is(type, "image"))
        add_file(message, TRANSCRIPTS_BLOCK_IMAGE, block);
    else if (oa_str_is(type, "document"))
        add_file(message, TRANSCRIPTS_BLOCK_DOCUMENT, block);
    else if (oa_str_is(type, "text") || fields_text(block, "text").ptr)
        draft_add(message, TRANSCRIPTS_BLOCK_TEXT, fields_text(block, "text"));
    else if (!fields_is_among(type, "fallback token_budget flag"))
        transcript_skip_unknown(session, "block", type);
}

void anthropic_add_content(transcript *session, draft *message, const oa_json *content)
{
    draft_add(message, TRANSCRIPTS_BLOCK_TEXT, oa_json_string(content));
    if (oa_json_is(content, OA_JSON_OBJECT))
        add_block(session, message, content);
    for (size_t i = 0; i < oa_json_items(content).count; i++)
        anthropic_add_content(session, message, &content->array.items[i]);
}
