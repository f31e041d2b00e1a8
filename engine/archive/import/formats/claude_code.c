/* Claude Code's logs: a line for each message, or for each block of a reply. */
#include "engine/archive/import/fields.h"
#include "engine/archive/import/format.h"
#include "engine/archive/import/formats/anthropic.h"
#include "engine/archive/import/lookup.h"

#define AGENT_MARK ":agent-"

static const char bookkeeping[] =
    "progress file-history-snapshot file-history-delta queue-operation attachment system last-prompt permission-mode "
    "mode pr-link frame-link tag agent-color agent-setting attribution-snapshot content-replacement relocated "
    "worktree-state bridge-session atis-latch started result";

static oa_str agent_session(oa_str parent, oa_str agent, oa_arena *arena)
{
    return oa_str_format(arena, "%.*s" AGENT_MARK "%.*s", OA_STR_ARG(parent), OA_STR_ARG(agent));
}

/* That of the parent, if the path is a subagent's. Otherwise absent. */
static oa_str folder_above_subagents(oa_str path)
{
    const char *mark = memmem(path.ptr, path.len, "/subagents/", strlen("/subagents/"));
    return mark && oa_str_starts_with(format_stem(path), "agent-") ? oa_str_slice(path, 0, (size_t)(mark - path.ptr))
                                                                   : (oa_str){0};
}

/* A subagent's lines carry its parent's id, and so may the lines that a resumed session starts with. */
static bool identify(const oa_json *record, oa_str path, oa_arena *arena, identity *found)
{
    oa_str session = fields_text(record, "sessionId"), agent = fields_text(record, "agentId");
    oa_str stem = format_stem(path);
    bool has_message = fields_at(record, "message.content") != NULL;
    bool has_uuid = oa_json_get(record, "uuid") != NULL;
    if (!fields_is_among(fields_text(record, "type"), "user assistant") || has_message + has_uuid + !!session.ptr < 2)
        return false;
    if (fields_at(record, "message.parts")) /* Qwen Code has the same envelope */
        return false;
    if (session.ptr && oa_str_equal(session, stem) && folder_above_subagents(path).ptr)
        session = format_stem(folder_above_subagents(path));
    if (!oa_json_is_true(oa_json_get(record, "isSidechain")))
        agent = (oa_str){0};
    if (!agent.ptr && oa_str_starts_with(stem, "agent-"))
        agent = oa_str_slice(stem, strlen("agent-"), stem.len);
    found->native_id = session.ptr && agent.ptr ? agent_session(session, agent, arena) : session;
    found->is_doubtful = session.ptr && !agent.ptr && !oa_str_equal(session, stem);
    return true;
}

/* The id that the session's own lines carry. */
static oa_str own_id(const transcript *session)
{
    oa_str id = transcript_native_id(session);
    const char *mark = memmem(id.ptr, id.len, AGENT_MARK, strlen(AGENT_MARK));
    return mark ? oa_str_slice(id, 0, (size_t)(mark - id.ptr)) : id;
}

/* Notes where the session came from, and returns whether this line came from there too. */
static bool trace_lineage(transcript *session, const oa_json *record)
{
    oa_str writer = fields_text(record, "sessionId"), own = own_id(session);
    oa_str forked_from = oa_json_string(fields_at(record, "forkedFrom.sessionId"));
    bool is_foreign = writer.ptr && !oa_str_equal(writer, own);
    transcripts_reader_state *state = transcript_state(session);
    transcript_set_parent(session, own, TRANSCRIPTS_BRANCH_SUBAGENT);
    transcript_set_parent(session, forked_from, TRANSCRIPTS_BRANCH_FORK);
    if (is_foreign && !state->has_own_messages)
        transcript_set_parent(session, writer, TRANSCRIPTS_BRANCH_CONTINUATION);
    state->has_own_messages |= !is_foreign;
    return is_foreign || forked_from.ptr;
}

/* Each line of a reply repeats its usage, with as much output as there was by then. */
static void add_usage(transcript *session, const oa_json *record, transcript_reply reply)
{
    const oa_json *usage = fields_at(record, "message.usage");
    oa_str id = oa_json_string(fields_at(record, "message.id"));
    if (!usage)
        return;
    if (id.len == 0)
        id = oa_json_string(fields_any(record, "requestId uuid"));
    reply.key = lookup_hash(id.len > 0 ? 0 : (uint64_t)reply.message, id);
    reply.tokens = (transcripts_tokens){
        .input = fields_count(usage, "input_tokens"),
        .output = fields_count(usage, "output_tokens"),
        .cache_read = fields_count(usage, "cache_read_input_tokens"),
        .cache_write = fields_count(usage, "cache_creation_input_tokens"),
    };
    transcripts_reader_state *state = transcript_state(session);
    if (state->reply_key == (int64_t)reply.key && reply.message > state->reply_message) {
        if (reply.tokens.output <= state->tokens.output && state->tokens.output > 0)
            return;
        reply.message = state->reply_message;
    }
    state->reply_key = (int64_t)reply.key;
    state->reply_message = reply.message;
    state->tokens = reply.tokens;
    transcript_add_reply(session, &reply);
}

static draft start_message(const oa_json *record, transcripts_role role, oa_arena *arena)
{
    oa_str parent = oa_json_string(fields_any(record, "parentUuid logicalParentUuid"));
    return (draft){
        .arena = arena,
        .role = role,
        .native_id = fields_text(record, "uuid"),
        .parent_id = parent,
        .is_root = !parent.ptr && oa_json_get(record, "parentUuid"),
        .time = fields_time(oa_json_get(record, "timestamp")),
    };
}

static void describe_results(transcript *session, draft *message, const oa_json *echo)
{
    oa_str agent = fields_text(echo, "agentId");
    for (size_t i = 0; i < message->blocks.count; i++) {
        draft_block *block = &message->blocks.items[i];
        if (agent.ptr)
            block->child = agent_session(own_id(session), agent, message->arena);
        if (!block->exit_code.set)
            block->exit_code = fields_int(fields_any(echo, "exitCode exit_code"));
    }
}

static void read_user(transcript *session, const oa_json *record, const oa_json *content, oa_arena *arena)
{
    draft message = start_message(record, TRANSCRIPTS_ROLE_USER, arena);
    anthropic_add_content(session, &message, content);
    describe_results(session, &message, oa_json_get(record, "toolUseResult"));
    if (oa_json_is_true(oa_json_get(record, "isSidechain")))
        message.material = TRANSCRIPTS_MATERIAL_ASSISTANT_AUTHORED;
    draft_finish(&message);
    if (message.type == TRANSCRIPTS_TYPE_MESSAGE &&
        (oa_json_is_true(oa_json_get(record, "isMeta")) || oa_json_is_true(oa_json_get(record, "isCompactSummary"))))
        message.type = TRANSCRIPTS_TYPE_CONTEXT;
    trace_lineage(session, record);
    int64_t id = transcript_add(session, &message);
    if (message.material == TRANSCRIPTS_MATERIAL_HUMAN_AUTHORED)
        transcript_abandon_replaced(session, id);
}

static void read_assistant(transcript *session, const oa_json *record, const oa_json *content, oa_arena *arena)
{
    draft message = start_message(record, TRANSCRIPTS_ROLE_ASSISTANT, arena);
    message.model = oa_json_string(fields_at(record, "message.model"));
    if (oa_str_is(message.model, "<synthetic>")) {
        message.model = (oa_str){0};
        message.type = TRANSCRIPTS_TYPE_PROTOCOL;
    }
    anthropic_add_content(session, &message, content);
    transcript_reply reply = {.is_inherited = trace_lineage(session, record), .model = message.model};
    reply.message = transcript_add(session, &message);
    add_usage(session, record, reply);
}

static void read_notice(transcript *session, const oa_json *record, transcripts_type type, oa_arena *arena)
{
    draft message = start_message(record, TRANSCRIPTS_ROLE_SYSTEM, arena);
    message.type = type;
    anthropic_add_content(session, &message, fields_any(record, "content summary"));
    if (message.blocks.count > 0 || type == TRANSCRIPTS_TYPE_SUMMARY)
        transcript_add(session, &message);
}

/* A call or a result that is a line of its own. */
static void read_bare_block(transcript *session, const oa_json *record, oa_arena *arena)
{
    draft message = start_message(record, TRANSCRIPTS_ROLE_ASSISTANT, arena);
    anthropic_add_content(session, &message, record);
    transcript_add(session, &message);
}

static bool read_message(transcript *session, const oa_json *record, oa_str type, oa_arena *arena)
{
    const oa_json *body = fields_any(record, "message content text");
    const oa_json *content = oa_json_is(body, OA_JSON_OBJECT) ? oa_json_get(body, "content") : body;
    if (oa_str_is(type, "assistant"))
        read_assistant(session, record, content, arena);
    else if (oa_str_is(type, "user"))
        read_user(session, record, content, arena);
    else if (oa_str_is(oa_json_string(fields_at(record, "attachment.type")), "queued_command"))
        read_user(session, record, fields_at(record, "attachment.prompt"), arena);
    else if (oa_str_is(type, "summary") || oa_str_is(fields_text(record, "subtype"), "compact_boundary"))
        read_notice(session, record, TRANSCRIPTS_TYPE_SUMMARY, arena);
    else if (oa_str_is(type, "system"))
        read_notice(session, record, TRANSCRIPTS_TYPE_PROTOCOL, arena);
    else if (fields_is_among(type, "tool_use tool_result"))
        read_bare_block(session, record, arena);
    else
        return false;
    return true;
}

static bool read_fact(transcript *session, const oa_json *record, oa_str type, oa_arena *arena)
{
    transcripts_spilled_result spilled;
    oa_error ignored;
    if (oa_str_is(type, "custom-title")) {
        transcript_set_title(session, TRANSCRIPTS_TITLE_USER, fields_text(record, "customTitle"));
    } else if (oa_str_is(type, "ai-title")) {
        transcript_set_title(session, TRANSCRIPTS_TITLE_ORIGIN, fields_text(record, "aiTitle"));
    } else if (oa_str_is(type, "agent-name")) {
        transcript_set_title(session, TRANSCRIPTS_TITLE_AGENT, fields_text(record, "agentName"));
    } else if (!type.ptr && fields_text(record, "agentType").ptr) {
        transcript_set(session, TRANSCRIPT_AGENT, fields_text(record, "agentType"));
        transcript_set_title(session, TRANSCRIPTS_TITLE_AGENT, fields_text(record, "description"));
        transcript_state(session)->parent_call = transcript_keep(session, fields_text(record, "toolUseId"));
    } else if (!fields_is_among(type, bookkeeping)) {
        if (!transcripts_spilled_result_from_json(record, arena, &spilled, &ignored))
            return false;
        transcript_complete_result(session, spilled.call_id, spilled.text);
    }
    return true;
}

static void read_record(transcript *session, const oa_json *record, oa_arena *arena)
{
    oa_str type = fields_text(record, "type");
    transcript_set(session, TRANSCRIPT_CWD, fields_text(record, "cwd"));
    transcript_set(session, TRANSCRIPT_GIT_BRANCH, fields_text(record, "gitBranch"));
    if (!read_message(session, record, type, arena) && !read_fact(session, record, type, arena))
        transcript_skip_unknown(session, "record", type);
}

/* The path in the log may be another machine's, so only its last name is used, in the session's own folder. */
static oa_str read_spilled(oa_str notice, oa_str base, oa_arena *arena)
{
    const char *label = memmem(notice.ptr, notice.len, "tool-results", strlen("tool-results"));
    if (!label)
        return (oa_str){0};
    oa_str rest = oa_str_slice(notice, (size_t)(label - notice.ptr) + strlen("tool-results/"), notice.len), name = {0};
    oa_str_split(&rest, '\n', &name);
    oa_str folder = folder_above_subagents(base).ptr ? folder_above_subagents(base) : base;
    if (fields_contains(name, "/"))
        return (oa_str){0};
    return format_read_side_file(
        oa_str_format(arena, "%.*s/tool-results/%.*s", OA_STR_ARG(folder), OA_STR_ARG(oa_str_trim(name))), arena);
}

static oa_str_list gather(const oa_json *record, const char *path, bool is_first, oa_arena *arena)
{
    oa_str_list texts = {0};
    oa_str base = oa_cstr(path);
    if (!oa_str_ends_with(base, ".jsonl"))
        return texts;
    base.len -= strlen(".jsonl");
    if (is_first && fields_contains(base, "/agent-")) {
        oa_str meta =
            oa_str_trim(format_read_side_file(oa_str_format(arena, "%.*s.meta.json", OA_STR_ARG(base)), arena));
        if (meta.len > 0)
            OA_APPEND(arena, &texts, meta);
    }
    oa_json_array blocks = oa_json_items(fields_at(record, "message.content"));
    for (size_t i = 0; i < blocks.count; i++) {
        oa_str notice = fields_text(&blocks.items[i], "content");
        if (!oa_str_starts_with(notice, "<persisted-output>"))
            continue;
        transcripts_spilled_result spilled = {.call_id = fields_text(&blocks.items[i], "tool_use_id"),
                                              .text = read_spilled(notice, base, arena)};
        if (spilled.call_id.ptr && spilled.text.ptr)
            OA_APPEND(arena, &texts, transcripts_spilled_result_encode(&spilled, arena));
    }
    return texts;
}

const format claude_code_format = {
    .name = "claude-code",
    .origin = "claude-code-session",
    .identify = identify,
    .read = read_record,
    .gather = gather,
};
