#include "engine/recorder/otel.h"

#include "engine/base/timestamp.h"

#define PART_TYPE(name) HOST_RECORDER_MESSAGE_PARTS_ITEM_TYPE_##name

/* What RFC 3339 can spell: the years 0 to 9999. */
#define EARLIEST_MS INT64_C(-62167219200000)
#define LATEST_MS INT64_C(253402300799999)

typedef host_recorder_message_parts_item part;

static oa_str or_empty(oa_str text)
{
    return text.ptr ? text : OA_STR("");
}

/* The conventions demand one, and a recorded reference has only its spelling to go by. */
static oa_str modality_of(oa_str uri)
{
    static const struct {
        const char *modality;
        const char *blob;
        const char *endings[5];
    } known[] = {
        {"image", "blob:image/", {".png", ".jpg", ".jpeg", ".gif", ".webp"}},
        {"audio", "blob:audio/", {".mp3", ".wav", ".ogg", ".flac", ".m4a"}},
        {"video", "blob:video/", {".mp4", ".webm", ".mov", ".mkv", ".avi"}},
    };
    oa_str path = oa_str_slice(uri, 0, strcspn(uri.ptr, "?#"));
    for (size_t i = 0; i < OA_COUNT(known); i++) {
        for (size_t j = 0; j < OA_COUNT(known[i].endings); j++) {
            if (oa_str_starts_with(uri, known[i].blob) || oa_str_ends_with(path, known[i].endings[j]))
                return oa_cstr(known[i].modality);
        }
    }
    return OA_STR("unknown");
}

/* Arguments that are not JSON stay a string. */
static const oa_json *read_arguments(oa_str text, oa_arena *arena)
{
    oa_error not_json;
    const oa_json *value = oa_json_parse(text, arena, &not_json);
    return value ? value : oa_arena_copy(arena, &(oa_json){.kind = OA_JSON_STRING, .string = text}, sizeof(oa_json));
}

static recorder_part convert_part(const part *source, oa_arena *arena)
{
    recorder_part out = {
        .type = recorder_part_type_named(host_recorder_message_parts_item_type_name(source->type)),
        .content = source->text,
        .uri = source->uri,
        .hash = source->hash,
        .other = source->other,
        .truncated = source->truncated,
    };
    if (source->tool_call) {
        out.id = source->tool_call->id;
        out.name = source->tool_call->name;
        out.arguments = source->tool_call->arguments.ptr ? read_arguments(source->tool_call->arguments, arena) : NULL;
    }
    if (source->type == PART_TYPE(THINKING))
        out.type = RECORDER_PART_TYPE_REASONING;
    if (source->type == PART_TYPE(THINKING) || source->type == PART_TYPE(TEXT))
        out.content = or_empty(source->text);
    if (source->type == PART_TYPE(TOOL_CALL))
        out.name = or_empty(out.name);
    if (source->type == PART_TYPE(TOOL_CALL_RESPONSE)) {
        out.response = or_empty(source->text);
        out.content = (oa_str){0};
    }
    if (source->type == PART_TYPE(URI)) {
        out.uri = or_empty(source->uri);
        out.modality = modality_of(out.uri);
    }
    return out;
}

static recorder_message_list convert_messages(host_recorder_message_list messages, oa_arena *arena)
{
    recorder_message_list out = {.items = OA_NEW_ARRAY(arena, recorder_message, messages.count + 1),
                                 .count = messages.count};
    for (size_t i = 0; i < messages.count; i++) {
        const host_recorder_message *message = &messages.items[i];
        out.items[i].role = host_recorder_message_role_name(message->role);
        for (size_t j = 0; j < message->parts.count; j++)
            OA_APPEND(arena, &out.items[i].parts, convert_part(&message->parts.items[j], arena));
    }
    return out;
}

/* A provider's word in the conventions' own, where they have one. */
static oa_str finish_reason_of(oa_str_list reasons, size_t index)
{
    static const char *const renamed[][2] = {
        {"end_turn", "stop"},        {"stop_sequence", "stop"},       {"completed", "stop"},
        {"max_tokens", "length"},    {"max_output_tokens", "length"}, {"tool_use", "tool_call"},
        {"tool_calls", "tool_call"}, {"function_call", "tool_call"},  {"refusal", "content_filter"},
    };
    if (reasons.count == 0)
        return OA_STR("unknown");
    oa_str reason = reasons.items[index < reasons.count ? index : reasons.count - 1];
    for (size_t i = 0; i < OA_COUNT(renamed); i++) {
        if (oa_str_is(reason, renamed[i][0]))
            return oa_cstr(renamed[i][1]);
    }
    return reason;
}

recorder_line otel_line(const stored_event *event, oa_arena *arena)
{
    const recorder_facts *facts = &event->facts;
    int64_t time = event->ts_ms >= EARLIEST_MS && event->ts_ms <= LATEST_MS ? event->ts_ms : event->arrived_ms;
    return (recorder_line){
        .timestamp = timestamp_format(time, arena),
        .gen_ai_conversation_id = facts->session_key,
        .gen_ai_usage_input_tokens = facts->input_tokens,
        .gen_ai_usage_output_tokens = facts->output_tokens,
        .conifer_event_id = facts->event_id,
        .conifer_seq = facts->seq,
        .conifer_status = facts->status,
        .conifer_gap = facts->gap,
        .conifer_seq_from = facts->seq_from,
        .conifer_seq_to = facts->seq_to,
    };
}

void otel_add_turn(recorder_line *line, const host_recorder_turn_event *turn, const chain_input *input, oa_arena *arena)
{
    line->gen_ai_operation_name = turn->operation;
    line->gen_ai_provider_name = turn->provider;
    line->gen_ai_request_model = turn->model_requested;
    line->gen_ai_response_model = turn->model_effective;
    line->gen_ai_response_id = turn->response_id;
    line->gen_ai_response_finish_reasons = turn->finish_reasons;
    line->gen_ai_input_messages = convert_messages(input->messages, arena);
    line->gen_ai_output_messages = convert_messages(turn->response_messages, arena);
    line->conifer_history = input->history;
    for (size_t i = 0; i < line->gen_ai_output_messages.count; i++)
        line->gen_ai_output_messages.items[i].finish_reason = finish_reason_of(turn->finish_reasons, i);
}

static void add_part_text(oa_buf *out, const part *source)
{
    if (source->type == PART_TYPE(TOOL_CALL) && source->tool_call) {
        oa_buf_add(out, source->tool_call->name);
        oa_buf_putc(out, '(');
        oa_buf_add(out, source->tool_call->arguments);
        oa_buf_putc(out, ')');
    }
    oa_buf_add(out, source->text);
    oa_buf_add(out, source->uri);
    if (source->other)
        oa_json_write(out, source->other);
    if (source->truncated.value)
        oa_buf_puts(out, " [truncated]");
}

oa_str message_text(const host_recorder_message *message, oa_arena *arena)
{
    oa_buf text = {.arena = arena};
    for (size_t i = 0; i < message->parts.count; i++) {
        if (i > 0)
            oa_buf_putc(&text, '\n');
        add_part_text(&text, &message->parts.items[i]);
    }
    return oa_buf_str(&text);
}
