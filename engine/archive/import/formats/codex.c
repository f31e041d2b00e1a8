/* Codex's rollouts: items of the Responses API, which old logs hold bare and new ones wrap, among events. */
#include "engine/archive/import/fields.h"
#include "engine/archive/import/format.h"
#include "engine/archive/import/lookup.h"
#include "engine/archive/import/records.h"

#define UUID_LENGTH 36

/* An output says how its command ended within its first lines. */
#define OUTPUT_HEADER_BYTES 200

static bool is_old_header(const oa_json *record)
{
    return fields_text(record, "id").ptr && fields_text(record, "timestamp").ptr && !fields_any(record, "type role") &&
           (record->object.count == 2 || oa_json_get(record, "instructions") || oa_json_get(record, "git"));
}

static bool identify(const oa_json *record, oa_str path, oa_arena *arena, identity *found)
{
    (void)arena;
    oa_str type = fields_text(record, "type");
    oa_str stem = format_stem(path);
    const oa_json *payload = oa_json_get(record, "payload");
    if (is_old_header(record) || (payload && oa_str_is(type, "session_meta"))) {
        found->native_id = fields_text(payload ? payload : record, "id");
        return true;
    }
    if (oa_str_starts_with(stem, "rollout-") && stem.len > UUID_LENGTH)
        found->native_id = oa_str_slice(stem, stem.len - UUID_LENGTH, stem.len);
    return (payload && fields_is_among(type, "response_item event_msg turn_context world_state")) ||
           oa_str_is(fields_text(record, "record_type"), "state");
}

/* A fork replays its ancestors' headers too. The furthest of them names the family, within which usage repeats. */
static void read_header(transcript *session, const oa_json *meta)
{
    const oa_json *subagent = fields_at(meta, "source.subagent"), *git = oa_json_get(meta, "git");
    oa_str id = fields_text(meta, "id"), forked_from = fields_text(meta, "forked_from_id");
    oa_str spawner = oa_json_string(fields_at(subagent, "thread_spawn.parent_thread_id"));
    if (!spawner.ptr)
        spawner = fields_text(meta, "parent_thread_id");
    transcripts_reader_state *state = transcript_state(session);
    bool is_own = !id.ptr || oa_str_equal(id, transcript_native_id(session));
    oa_str ancestor = forked_from.ptr ? forked_from : spawner.ptr ? spawner : id;
    if (transcript_message_count(session) == 0 && (!is_own || !state->family))
        state->family = (int64_t)lookup_hash(0, ancestor);
    if (!is_own) {
        if (transcript_message_count(session) == 0)
            transcript_set_parent(session, id, TRANSCRIPTS_BRANCH_CONTINUATION);
        return;
    }
    transcript_set_parent(session, spawner, TRANSCRIPTS_BRANCH_SUBAGENT);
    transcript_set_parent(session, forked_from, TRANSCRIPTS_BRANCH_FORK);
    transcript_see_time(session, fields_time(oa_json_get(meta, "timestamp")));
    transcript_set(session, TRANSCRIPT_CWD, fields_text(meta, "cwd"));
    transcript_set(session, TRANSCRIPT_REPO_URL, fields_text(git, "repository_url"));
    transcript_set(session, TRANSCRIPT_GIT_BRANCH, fields_text(git, "branch"));
    transcript_set(session, TRANSCRIPT_GIT_COMMIT, fields_text(git, "commit_hash"));
    transcript_set(session, TRANSCRIPT_AGENT, oa_json_string(fields_any(meta, "agent_role agent_nickname")));
    transcript_set(session, TRANSCRIPT_AGENT, oa_json_string(subagent));
}

static void read_turn(transcript *session, const oa_json *turn)
{
    transcripts_reader_state *state = transcript_state(session);
    oa_str model = fields_text(turn, "model");
    if (model.ptr && !oa_str_equal(model, state->model))
        state->model = transcript_keep(session, model);
    transcript_set(session, TRANSCRIPT_CWD, fields_text(turn, "cwd"));
}

static void add_parts(transcript *session, draft *message, const oa_json *content)
{
    draft_add(message, TRANSCRIPTS_BLOCK_TEXT, oa_json_string(content));
    for (size_t i = 0; i < oa_json_items(content).count; i++) {
        const oa_json *part = &content->array.items[i];
        oa_str type = fields_text(part, "type");
        const oa_json *text = part->kind == OA_JSON_STRING ? part : fields_any(part, "text refusal");
        if (text)
            draft_add(message, TRANSCRIPTS_BLOCK_TEXT, oa_json_string(text));
        else if (oa_str_ends_with(type, "image"))
            draft_attach(message, TRANSCRIPTS_BLOCK_IMAGE, (draft_attachment){0}, (oa_str){0});
        else if (!oa_str_is(type, "encrypted_content"))
            transcript_skip_unknown(session, "block", type);
    }
}

/* Events repeat the items, and stand in for them only in a log that has none. */
static void drop_stand_ins(transcript *session)
{
    transcripts_reader_state *state = transcript_state(session);
    if (!state->has_own_messages && state->stand_ins > 0 && state->stand_ins == transcript_message_count(session))
        transcript_cut(session, transcript_last(session) - state->stand_ins + 1);
    state->has_own_messages = true;
}

static void fill_message(transcript *session, draft *message, const oa_json *item)
{
    oa_str role = fields_text(item, "role");
    drop_stand_ins(session);
    if (role.ptr)
        message->role = draft_role_named(role);
    if (message->role == TRANSCRIPTS_ROLE_SYSTEM)
        message->type = TRANSCRIPTS_TYPE_CONTEXT;
    add_parts(session, message, fields_any(item, "content message text"));
    for (size_t i = 0; i < message->blocks.count; i++) {
        oa_str text = message->blocks.items[i].text, cwd;
        const char *tag = oa_str_starts_with(text, "<environment_context>") ? strstr(text.ptr, "<cwd>") : NULL;
        if (tag && oa_str_split(&(oa_str){tag + strlen("<cwd>"), strlen(tag) - strlen("<cwd>")}, '<', &cwd))
            transcript_set(session, TRANSCRIPT_CWD, cwd);
    }
}

static void fill_reasoning(draft *message, const oa_json *item)
{
    oa_buf text = {.arena = message->arena};
    fields_add_line(&text, fields_prose(oa_json_get(item, "summary"), message->arena));
    fields_add_line(&text, fields_prose(oa_json_get(item, "content"), message->arena));
    draft_add_block(message, TRANSCRIPTS_BLOCK_THINKING, oa_buf_str(&text));
    message->type = TRANSCRIPTS_TYPE_THINKING;
}

/* Arguments and outputs are often JSON within a string. */
static const oa_json *unwrap(const oa_json *value, oa_arena *arena)
{
    oa_error ignored;
    oa_str text = oa_json_string(value);
    const oa_json *inner = oa_str_starts_with(text, "{") ? record_parse(text, arena, &ignored) : NULL;
    return inner ? inner : value;
}

static void fill_call(draft *message, const oa_json *item, oa_str type)
{
    oa_str tool = fields_text(oa_json_get(item, "function") ? oa_json_get(item, "function") : item, "name");
    draft_add_call(message, oa_json_string(fields_any(item, "call_id id")),
                   tool.ptr ? tool : oa_str_slice(type, 0, type.len - strlen("_call")),
                   unwrap(fields_any(item, "arguments input action revised_prompt"), message->arena));
}

static void fill_result(draft *message, const oa_json *item)
{
    const oa_json *output = fields_any(item, "output result tools"), *inner = unwrap(output, message->arena);
    const oa_json *wrapped = oa_json_get(inner, "metadata") ? oa_json_get(inner, "output") : NULL;
    oa_str text = fields_prose(wrapped ? wrapped : output, message->arena);
    draft_block *result = draft_add_result(message, fields_text(item, "call_id"), text);
    const oa_opt_int codes[] = {
        fields_int(fields_at(inner, "metadata.exit_code")),
        fields_int(fields_any(inner, "exit_code exitCode")),
        fields_number_after(oa_str_slice(text, 0, OUTPUT_HEADER_BYTES), "Process exited with code "),
        fields_number_after(oa_str_slice(text, 0, OUTPUT_HEADER_BYTES), "Exit code: "),
    };
    for (size_t i = 0; i < OA_COUNT(codes) && !result->exit_code.set; i++)
        result->exit_code = codes[i];
    const oa_json *success = oa_json_get(inner, "success");
    result->is_error = oa_json_is(success, OA_JSON_BOOL) && !success->boolean;
    result->child = fields_text(inner, "agent_id");
}

static void add_message(transcript *session, draft *message)
{
    if (message->role == TRANSCRIPTS_ROLE_ASSISTANT && !draft_has(message, TRANSCRIPTS_BLOCK_TOOL_RESULT))
        message->model = transcript_state(session)->model;
    transcript_add(session, message);
}

static void read_item(transcript *session, draft *message, const oa_json *item)
{
    oa_str type = fields_text(item, "type");
    if (fields_is_among(type, "message agent_message") || (type.len == 0 && fields_text(item, "role").ptr)) {
        fill_message(session, message, item);
    } else if (oa_str_is(type, "reasoning")) {
        fill_reasoning(message, item);
    } else if (oa_str_ends_with(type, "_call")) {
        fill_call(message, item, type);
    } else if (oa_str_ends_with(type, "_output") || oa_str_ends_with(type, "_result")) {
        fill_result(message, item);
    } else {
        if (!fields_is_among(type, "ghost_snapshot compaction compaction_summary"))
            transcript_skip_unknown(session, "record", type);
        return;
    }
    add_message(session, message);
}

/* As Codex counts them: the input includes what was cached. */
static transcripts_tokens tokens_of(const oa_json *usage)
{
    return (transcripts_tokens){
        .input = fields_count(usage, "input_tokens"),
        .output = fields_count(usage, "output_tokens"),
        .cache_read = fields_count(usage, "cached_input_tokens"),
        .reasoning = fields_count(usage, "reasoning_output_tokens"),
    };
}

static int64_t excess(int64_t a, int64_t b)
{
    return a > b ? a - b : 0;
}

/* The running total is sent again and again. A fork's may start from its parent's, and any may start over. */
static void read_token_count(transcript *session, const oa_json *info, oa_arena *arena)
{
    transcripts_reader_state *state = transcript_state(session);
    const oa_json *running = fields_any(info, "total_token_usage"), *last = fields_any(info, "last_token_usage");
    transcripts_tokens total = tokens_of(running), before = state->tokens, used = tokens_of(last ? last : running);
    if (!running || !transcript_last(session))
        return;
    bool goes_on = total.input >= before.input && total.output >= before.output;
    if (goes_on && (before.input > 0 || !transcript_has_parent(session)))
        used = (transcripts_tokens){
            .input = total.input - before.input,
            .output = total.output - before.output,
            .cache_read = excess(total.cache_read, before.cache_read),
            .reasoning = excess(total.reasoning, before.reasoning),
        };
    used.input = excess(used.input, used.cache_read);
    state->tokens = total;
    uint64_t family = state->family ? (uint64_t)state->family : lookup_hash(0, transcript_native_id(session));
    transcript_add_reply(session, &(transcript_reply){
                                      .message = transcript_last(session),
                                      .key = lookup_hash(family, transcripts_tokens_encode(&total, arena)),
                                      .is_inherited = transcript_has_parent(session),
                                      .model = state->model,
                                      .tokens = used,
                                  });
}

static void read_event(transcript *session, draft *message, const oa_json *event)
{
    transcripts_reader_state *state = transcript_state(session);
    oa_str type = fields_text(event, "type");
    if (oa_str_is(type, "token_count")) {
        read_token_count(session, oa_json_get(event, "info"), message->arena);
    } else if (oa_str_is(type, "thread_name_updated")) {
        transcript_set_title(session, TRANSCRIPTS_TITLE_USER, fields_text(event, "thread_name"));
    } else if (oa_str_is(type, "collab_agent_spawn_end")) {
        transcript_link_child(session, fields_text(event, "call_id"), fields_text(event, "new_thread_id"));
    } else if (!state->has_own_messages && fields_is_among(type, "user_message agent_message")) {
        message->role = oa_str_is(type, "user_message") ? TRANSCRIPTS_ROLE_USER : TRANSCRIPTS_ROLE_ASSISTANT;
        draft_add(message, TRANSCRIPTS_BLOCK_TEXT, fields_text(event, "message"));
        add_message(session, message);
        state->stand_ins++;
    }
}

static void read_compaction(transcript *session, draft *message, const oa_json *payload)
{
    message->role = TRANSCRIPTS_ROLE_SYSTEM;
    message->type = TRANSCRIPTS_TYPE_SUMMARY;
    draft_add(message, TRANSCRIPTS_BLOCK_TEXT, fields_text(payload, "message"));
    transcript_add(session, message);
}

static void read_record(transcript *session, const oa_json *record, oa_arena *arena)
{
    oa_str type = fields_text(record, "type");
    const oa_json *payload = oa_json_get(record, "payload");
    draft message = {.arena = arena,
                     .role = TRANSCRIPTS_ROLE_ASSISTANT,
                     .time = fields_time(fields_any(record, "timestamp created_at"))};
    if (oa_str_is(type, "response_item"))
        read_item(session, &message, payload);
    else if (oa_str_is(type, "event_msg"))
        read_event(session, &message, payload);
    else if (oa_str_is(type, "turn_context"))
        read_turn(session, payload);
    else if (oa_str_is(type, "session_meta") || is_old_header(record))
        read_header(session, payload ? payload : record);
    else if (oa_str_is(type, "compacted"))
        read_compaction(session, &message, payload);
    else if (!payload && !oa_json_get(record, "record_type"))
        read_item(session, &message, record);
    else if (payload && !fields_is_among(type, "world_state inter_agent_communication_metadata"))
        transcript_skip_unknown(session, "record", type);
}

const format codex_format = {.name = "codex", .origin = "codex-session", .identify = identify, .read = read_record};
