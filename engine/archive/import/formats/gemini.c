/* Gemini CLI's chats: a header and then messages, as lines or, formerly, in one object that is rewritten. */
#include "engine/archive/import/fields.h"
#include "engine/archive/import/format.h"
#include "engine/archive/import/lookup.h"

static const oa_json *messages_of(const oa_json *record)
{
    const oa_json *messages = fields_any(record, "messages history");
    return oa_json_is(messages, OA_JSON_ARRAY) ? messages : NULL;
}

static bool is_header(const oa_json *record)
{
    return !oa_json_get(record, "type") && fields_any(record, "projectHash startTime lastUpdated");
}

static bool identify(const oa_json *record, oa_str path, oa_arena *arena, identity *found)
{
    (void)path;
    (void)arena;
    found->native_id = fields_text(record, "sessionId");
    if (is_header(record))
        return found->native_id.ptr ? fields_any(record, "projectHash kind") || messages_of(record)
                                    : oa_json_get(record, "lastUpdated") && messages_of(record);
    return oa_str_is(fields_text(record, "type"), "gemini") && oa_json_get(record, "id");
}

/* Into the lines that the newer format would have, so that only what changed is added. */
static oa_json_list split(const oa_json *record, oa_arena *arena)
{
    oa_json_list pieces = {0};
    const oa_json *messages = messages_of(record);
    if (!messages)
        return pieces;
    oa_json_member *members = OA_NEW_ARRAY(arena, oa_json_member, record->object.count);
    oa_json *header = OA_NEW(arena, oa_json);
    *header = (oa_json){.kind = OA_JSON_OBJECT, .object.members = members};
    for (size_t i = 0; i < record->object.count; i++)
        if (&record->object.members[i].value != messages)
            members[header->object.count++] = record->object.members[i];
    OA_APPEND(arena, &pieces, header);
    for (size_t i = 0; i < messages->array.count; i++)
        OA_APPEND(arena, &pieces, &messages->array.items[i]);
    return pieces;
}

static void add_response(draft *message, oa_str call_id, const oa_json *response, bool is_error)
{
    oa_str text = fields_prose(response, message->arena);
    draft_block *result = draft_add_result(message, call_id, text);
    result->is_error = is_error || fields_any(response, "error");
    result->exit_code = fields_number_after(text, "Exit Code: ");
}

static void add_parts(transcript *session, draft *message, const oa_json *part)
{
    for (size_t i = 0; i < oa_json_items(part).count; i++)
        add_parts(session, message, &part->array.items[i]);
    draft_add(message, TRANSCRIPTS_BLOCK_TEXT, oa_json_string(part));
    if (oa_json_members(part).count == 0)
        return;
    const oa_json *file = fields_any(part, "inlineData fileData");
    oa_str media_type = fields_text(file, "mimeType");
    bool is_thought = oa_json_is_true(oa_json_get(part, "thought"));
    if (oa_json_get(part, "text"))
        draft_add(message, is_thought ? TRANSCRIPTS_BLOCK_THINKING : TRANSCRIPTS_BLOCK_TEXT, fields_text(part, "text"));
    else if (file)
        draft_attach(message,
                     oa_str_starts_with(media_type, "image/") ? TRANSCRIPTS_BLOCK_IMAGE : TRANSCRIPTS_BLOCK_DOCUMENT,
                     (draft_attachment){.name = fields_text(file, "fileUri"), .media_type = media_type}, (oa_str){0});
    else if (oa_json_get(part, "functionResponse"))
        add_response(message, oa_json_string(fields_at(part, "functionResponse.id")),
                     fields_at(part, "functionResponse.response"), false);
    else if (!oa_json_get(part, "functionCall")) /* toolCalls has it too */
        transcript_skip_unknown(session, "block", part->object.members->key);
}

static void add_call(draft *message, const oa_json *call)
{
    oa_str id = fields_text(call, "id");
    const oa_json *result = fields_any(call, "result resultDisplay");
    draft_add_call(message, id, fields_text(call, "name"), oa_json_get(call, "args"));
    if (!result)
        return;
    const oa_json *first = oa_json_items(result).count > 0 ? result->array.items : result;
    const oa_json *response = fields_at(first, "functionResponse.response");
    add_response(message, id, response ? response : result,
                 fields_is_among(fields_text(call, "status"), "error cancelled"));
    message->blocks.items[message->blocks.count - 1].child = fields_text(call, "agentId");
}

static void add_usage(transcript *session, int64_t id, const draft *message, const oa_json *tokens)
{
    int64_t input = fields_count(tokens, "input"), cached = fields_count(tokens, "cached");
    int64_t thoughts = fields_count(tokens, "thoughts");
    transcript_reply reply = {.message = id, .key = lookup_hash((uint64_t)id, OA_STR("")), .model = message->model};
    reply.tokens = (transcripts_tokens){
        .input = (input > cached ? input - cached : 0) + fields_count(tokens, "tool"),
        .output = fields_count(tokens, "output") + thoughts,
        .cache_read = cached,
        .reasoning = thoughts,
    };
    transcript_add_reply(session, &reply);
}

static void read_message(transcript *session, const oa_json *record, oa_arena *arena)
{
    oa_str type = oa_json_string(fields_any(record, "type role"));
    draft message = {
        .arena = arena,
        .native_id = fields_text(record, "id"),
        .time = fields_time(fields_any(record, "timestamp ts")),
        .model = fields_text(record, "model"),
        .role = draft_role_named(type),
    };
    if (fields_is_among(type, "info warning error")) {
        message.role = TRANSCRIPTS_ROLE_SYSTEM;
        message.type = TRANSCRIPTS_TYPE_PROTOCOL;
    } else if (!message.role) {
        transcript_skip_unknown(session, "record", type);
        return;
    }
    oa_json_array thoughts = oa_json_items(oa_json_get(record, "thoughts"));
    for (size_t i = 0; i < thoughts.count; i++) {
        oa_buf text = {.arena = arena};
        fields_add_line(&text, fields_text(&thoughts.items[i], "subject"));
        fields_add_line(&text, fields_text(&thoughts.items[i], "description"));
        draft_add(&message, TRANSCRIPTS_BLOCK_THINKING, oa_buf_str(&text));
    }
    add_parts(session, &message, fields_any(record, "content parts"));
    oa_json_array calls = oa_json_items(oa_json_get(record, "toolCalls"));
    for (size_t i = 0; i < calls.count; i++)
        add_call(&message, &calls.items[i]);
    add_usage(session, transcript_add(session, &message), &message, oa_json_get(record, "tokens"));
}

/* Messages that a new list leaves out were compressed away, and are still history. */
static void read_header(transcript *session, const oa_json *header, oa_arena *arena)
{
    transcript_see_time(session, fields_time(fields_any(header, "startTime start_time")));
    transcript_see_time(session, fields_time(oa_json_get(header, "lastUpdated")));
    transcript_set_title(session, TRANSCRIPTS_TITLE_ORIGIN, fields_text(header, "summary"));
    transcript_set(session, TRANSCRIPT_PROJECT, fields_text(header, "projectHash"));
    const oa_json *messages = messages_of(header);
    if (messages)
        transcript_abandon_all(session);
    for (size_t i = 0; i < oa_json_items(messages).count; i++)
        read_message(session, &messages->array.items[i], arena);
}

static void read_record(transcript *session, const oa_json *record, oa_arena *arena)
{
    transcripts_chat_place place;
    oa_error ignored;
    if (oa_json_get(record, "$rewindTo")) {
        int64_t first = transcript_find(session, fields_text(record, "$rewindTo"));
        if (first)
            transcript_cut(session, first);
    } else if (oa_json_get(record, "$set")) {
        read_header(session, oa_json_get(record, "$set"), arena);
    } else if (is_header(record)) {
        read_header(session, record, arena);
    } else if (!oa_json_get(record, "id") && transcripts_chat_place_from_json(record, arena, &place, &ignored)) {
        transcript_set(session, TRANSCRIPT_CWD, place.cwd);
        transcript_set_parent(session, place.parent, TRANSCRIPTS_BRANCH_SUBAGENT);
    } else {
        read_message(session, record, arena);
    }
}

/* A chat lies in PROJECT/chats, or a subagent's in PROJECT/chats/PARENT. PROJECT/.project_root names its folder. */
static oa_str_list gather(const oa_json *record, const char *path, bool is_first, oa_arena *arena)
{
    oa_str_list texts = {0};
    const char *chats = NULL;
    for (const char *found = path; is_first && (found = strstr(found, "/chats/")); found++)
        chats = found;
    if (!chats)
        return texts;
    oa_str rest = oa_cstr(chats + strlen("/chats/")), folder;
    oa_str_split(&rest, '/', &folder);
    oa_str root = format_read_side_file(oa_str_format(arena, "%.*s/.project_root", (int)(chats - path), path), arena);
    transcripts_chat_place place = {.cwd = root.ptr ? oa_str_trim(root) : root};
    if (rest.ptr && !oa_str_is(fields_text(record, "kind"), "main") && !oa_str_starts_with(rest, "session-"))
        place.parent = folder;
    if (place.cwd.ptr || place.parent.ptr)
        OA_APPEND(arena, &texts, transcripts_chat_place_encode(&place, arena));
    return texts;
}

const format gemini_format = {
    .name = "gemini-cli",
    .origin = "gemini-cli-session",
    .identify = identify,
    .read = read_record,
    .split = split,
    .gather = gather,
};
