#include "engine/proxy/record/messages.h"

#include "engine/base/secret.h"

#define MAX_MEDIA_TYPE 100

static oa_str either(oa_str first, oa_str second)
{
    return first.ptr ? first : second;
}

static message_part with_call(message_part part, oa_str id, oa_str name, oa_str arguments, oa_arena *arena)
{
    part.tool_call = OA_NEW(arena, host_recorder_message_parts_item_tool_call);
    *part.tool_call = (host_recorder_message_parts_item_tool_call){.id = id, .name = name, .arguments = arguments};
    return part;
}

/* Inline data is never sent on. It is spelled as the Host would spell it. */
static message_part blob(oa_str media_type, oa_str data, oa_arena *arena)
{
    return (message_part){.type = PART_TYPE(URI),
                          .uri = oa_str_format(arena, "blob:%.*s;sha256=%s",
                                               OA_STR_ARG(oa_utf8_truncate(media_type, MAX_MEDIA_TYPE)),
                                               sha256_hex(data, arena).ptr),
                          .truncated = oa_some_bool(true)};
}

static message_part reference(oa_str url, oa_arena *arena)
{
    if (!oa_str_starts_with(url, "data:"))
        return (message_part){.type = PART_TYPE(URI), .uri = url};
    return blob(oa_str_slice(url, strlen("data:"), strcspn(url.ptr, ";,")), url, arena);
}

/* A part of type 0 if the block is no image, sound or file. */
static message_part read_attachment(const oa_json *block, oa_arena *arena)
{
    const oa_json *source = oa_json_get(block, "source"), *audio = oa_json_get(block, "input_audio");
    if (has_type(source, "base64") && text_at(source, "data").ptr)
        return blob(text_at(source, "media_type"), text_at(source, "data"), arena);
    if (text_at(audio, "data").ptr)
        return blob(OA_STR("audio"), text_at(audio, "data"), arena);
    oa_str file = either(text_at(block, "file_data"), text_at(oa_json_get(block, "file"), "file_data"));
    if (file.ptr && !oa_str_starts_with(file, "data:"))
        return blob(OA_STR("application/octet-stream"), file, arena);
    const oa_str places[] = {file, text_at(block, "image_url"), text_at(oa_json_get(block, "image_url"), "url"),
                             text_at(block, "file_url"), text_at(source, "url")};
    for (size_t i = 0; i < OA_COUNT(places); i++)
        if (places[i].ptr)
            return reference(places[i], arena);
    return (message_part){0};
}

/* The text of a string or a list of blocks, with a reference in the place of each attachment. */
static oa_str flatten(const oa_json *content, oa_arena *arena)
{
    if (!oa_json_is(content, OA_JSON_ARRAY | OA_JSON_OBJECT))
        return oa_json_string(content);
    oa_json_array blocks = content->kind == OA_JSON_ARRAY ? content->array : (oa_json_array){content, 1};
    oa_buf joined = {.arena = arena};
    for (size_t i = 0; i < blocks.count; i++) {
        oa_str text = either(text_at(&blocks.items[i], "text"), read_attachment(&blocks.items[i], arena).uri);
        if (i > 0)
            oa_buf_putc(&joined, '\n');
        oa_buf_add(&joined, text.ptr ? text : oa_json_text(&blocks.items[i], arena));
    }
    return oa_buf_str(&joined);
}

static message_part tool_response(oa_str id, const oa_json *content, oa_arena *arena)
{
    message_part part = {.type = PART_TYPE(TOOL_CALL_RESPONSE), .text = flatten(content, arena)};
    return with_call(part, id, (oa_str){0}, (oa_str){0}, arena);
}

message_part messages_read_block(const oa_json *block, oa_arena *arena)
{
    if (has_type(block, "thinking"))
        return (message_part){.type = PART_TYPE(THINKING), .text = text_at(block, "thinking")};
    if (has_type(block, "tool_use"))
        return with_call((message_part){.type = PART_TYPE(TOOL_CALL)}, text_at(block, "id"), text_at(block, "name"),
                         oa_json_text(oa_json_get(block, "input"), arena), arena);
    if (has_type(block, "tool_result"))
        return tool_response(text_at(block, "tool_use_id"), oa_json_get(block, "content"), arena);
    if (!oa_json_is(block, OA_JSON_OBJECT))
        return (message_part){.type = PART_TYPE(TEXT),
                              .text = either(oa_json_string(block), oa_json_text(block, arena))};
    oa_str text = either(text_at(block, "text"), text_at(block, "refusal"));
    if (text.ptr)
        return (message_part){.type = PART_TYPE(TEXT), .text = text};
    message_part attachment = read_attachment(block, arena);
    return attachment.type ? attachment : (message_part){.type = PART_TYPE(OTHER), .other = block};
}

message_part messages_read_call(const oa_json *call, oa_arena *arena)
{
    const oa_json *function = value_at(call, "function") ? value_at(call, "function") : call;
    return with_call((message_part){.type = PART_TYPE(TOOL_CALL)},
                     either(text_at(call, "call_id"), text_at(call, "id")), text_at(function, "name"),
                     either(text_at(function, "arguments"), text_at(function, "input")), arena);
}

static void add_content(host_recorder_message *message, const oa_json *content, oa_arena *arena)
{
    oa_json_array blocks = oa_json_string(content).len > 0 ? (oa_json_array){content, 1} : oa_json_items(content);
    for (size_t i = 0; i < blocks.count; i++)
        OA_APPEND(arena, &message->parts, messages_read_block(&blocks.items[i], arena));
}

static void add_thinking(host_recorder_message *message, oa_str text, oa_arena *arena)
{
    if (text.len > 0)
        OA_APPEND(arena, &message->parts, (message_part){.type = PART_TYPE(THINKING), .text = text});
}

static host_recorder_message read_message(const oa_json *item, oa_str role, oa_arena *arena)
{
    host_recorder_message message = {.role = host_recorder_message_role_named(role)};
    if (!message.role)
        message.role =
            oa_str_is(role, "developer") ? HOST_RECORDER_MESSAGE_ROLE_SYSTEM : HOST_RECORDER_MESSAGE_ROLE_TOOL;
    if (message.role == HOST_RECORDER_MESSAGE_ROLE_TOOL) {
        OA_APPEND(arena, &message.parts,
                  tool_response(text_at(item, "tool_call_id"), oa_json_get(item, "content"), arena));
        return message;
    }
    add_thinking(&message, either(text_at(item, "reasoning_content"), text_at(item, "reasoning")), arena);
    add_content(&message, oa_json_get(item, "content"), arena);
    oa_json_array calls = items_at(item, "tool_calls");
    for (size_t i = 0; i < calls.count; i++)
        OA_APPEND(arena, &message.parts, messages_read_call(&calls.items[i], arena));
    return message;
}

static host_recorder_message read_item(const oa_json *item, oa_arena *arena)
{
    host_recorder_message message = {.role = HOST_RECORDER_MESSAGE_ROLE_ASSISTANT};
    if (has_type(item, "reasoning")) {
        add_thinking(&message, flatten(oa_json_get(item, "summary"), arena), arena);
        add_thinking(&message, flatten(oa_json_get(item, "content"), arena), arena);
    } else if (has_type(item, "function_call") || has_type(item, "custom_tool_call")) {
        OA_APPEND(arena, &message.parts, messages_read_call(item, arena));
    } else if (oa_str_ends_with(text_at(item, "type"), "_call_output")) {
        message.role = HOST_RECORDER_MESSAGE_ROLE_TOOL;
        OA_APPEND(arena, &message.parts, tool_response(text_at(item, "call_id"), oa_json_get(item, "output"), arena));
    } else {
        OA_APPEND(arena, &message.parts, messages_read_block(item, arena));
    }
    return message;
}

void messages_add(host_recorder_message_list *messages, const oa_json *item, oa_arena *arena)
{
    oa_str role = text_at(item, "role");
    OA_APPEND(arena, messages, role.ptr ? read_message(item, role, arena) : read_item(item, arena));
}

static void add_bare(host_recorder_message_list *messages, host_recorder_message_role role, const oa_json *content,
                     oa_arena *arena)
{
    host_recorder_message message = {.role = role};
    add_content(&message, content, arena);
    if (message.parts.count > 0)
        OA_APPEND(arena, messages, message);
}

host_recorder_message_list messages_of_request(const oa_json *body, oa_arena *arena)
{
    host_recorder_message_list messages = {0};
    add_bare(&messages, HOST_RECORDER_MESSAGE_ROLE_SYSTEM, oa_json_get(body, "system"), arena);
    add_bare(&messages, HOST_RECORDER_MESSAGE_ROLE_SYSTEM, oa_json_get(body, "instructions"), arena);
    const oa_json *input = value_at(body, "input") ? value_at(body, "input") : value_at(body, "messages");
    if (oa_json_is(input, OA_JSON_STRING))
        add_bare(&messages, HOST_RECORDER_MESSAGE_ROLE_USER, input, arena);
    oa_json_array items = oa_json_items(input);
    for (size_t i = 0; i < items.count; i++)
        messages_add(&messages, &items.items[i], arena);
    return messages;
}
