#include "engine/archive/import/draft.h"

#include "engine/archive/import/fields.h"

/* How the text begins that a program sends in its user's name. */
static const char *const context_marks[] = {
    "<system-reminder>",
    "<environment_context>",
    "<user_instructions>",
    "# AGENTS.md instructions",
    "<permissions instructions>",
    "<ide_opened_file>",
    "<ide_selection>",
    "<session_context>",
    "<skill>",
    "This session is being continued from a previous conversation",
    NULL,
};
static const char *const command_marks[] = {
    "<command-name>", "<command-message>", "<bash-input>", "<user_shell_command>", NULL,
};
static const char *const protocol_marks[] = {
    "<local-command-",
    "<bash-stdout>",
    "<bash-stderr>",
    "<task-notification>",
    "<subagent_notification>",
    "<turn_aborted>",
    "<user_action>",
    "<user-prompt-submit-hook>",
    "[Request interrupted by user",
    "Caveat: The messages below were generated",
    NULL,
};

transcripts_role draft_role_named(oa_str name)
{
    static const char *const names[] = {
        [TRANSCRIPTS_ROLE_USER] = "user human",
        [TRANSCRIPTS_ROLE_ASSISTANT] = "assistant gemini model",
        [TRANSCRIPTS_ROLE_SYSTEM] = "system developer",
        [TRANSCRIPTS_ROLE_TOOL] = "tool function",
    };
    for (transcripts_role role = 0; role < OA_COUNT(names); role++)
        if (fields_is_among(oa_str_trim(name), names[role]))
            return role;
    return 0;
}

draft_block *draft_add_block(draft *self, transcripts_block type, oa_str text)
{
    draft_block *block = OA_PUSH(self->arena, &self->blocks);
    block->type = type;
    block->text = text.ptr ? text : OA_STR("");
    return block;
}

void draft_add(draft *self, transcripts_block type, oa_str text)
{
    if (text.len > 0)
        draft_add_block(self, type, text);
}

draft_block *draft_add_call(draft *self, oa_str call_id, oa_str tool, const oa_json *input)
{
    oa_buf text = {.arena = self->arena};
    tool = tool.len > 0 ? tool : OA_STR("unknown");
    oa_buf_add(&text, tool);
    fields_add_values(&text, input);
    draft_block *call = draft_add_block(self, TRANSCRIPTS_BLOCK_TOOL_USE, oa_buf_str(&text));
    call->call_id = call_id;
    call->tool = tool;
    draft_describe_call(call, input, self->arena);
    return call;
}

draft_block *draft_add_result(draft *self, oa_str call_id, oa_str text)
{
    draft_block *result =
        draft_add_block(self, TRANSCRIPTS_BLOCK_TOOL_RESULT, fields_without_colours(text, self->arena));
    result->call_id = call_id;
    return result;
}

void draft_attach(draft *self, transcripts_block type, draft_attachment file, oa_str text)
{
    oa_buf whole = {.arena = self->arena};
    fields_add_line(&whole, file.name);
    fields_add_line(&whole, text);
    OA_APPEND(self->arena, &self->attachments, file);
    draft_add_block(self, type, oa_buf_str(&whole));
}

static size_t count_blocks(const draft *self, transcripts_block type)
{
    size_t count = 0;
    for (size_t i = 0; i < self->blocks.count; i++)
        count += self->blocks.items[i].type == type;
    return count;
}

bool draft_has(const draft *self, transcripts_block type)
{
    return count_blocks(self, type) > 0;
}

static bool starts_with_any(oa_str text, const char *const *marks)
{
    while (*marks && !oa_str_starts_with(text, *marks))
        marks++;
    return *marks != NULL;
}

static oa_str after(oa_str text, const char *mark)
{
    const char *found = memmem(text.ptr, text.len, mark, strlen(mark));
    return oa_str_trim(oa_str_slice(text, found ? (size_t)(found - text.ptr) + strlen(mark) : text.len, text.len));
}

oa_str draft_gist(const draft *self)
{
    for (size_t i = 0; i < self->blocks.count; i++) {
        if (self->blocks.items[i].type != TRANSCRIPTS_BLOCK_TEXT)
            continue;
        oa_str text = oa_str_trim(self->blocks.items[i].text);
        while (oa_str_starts_with(text, "<system-reminder>"))
            text = after(text, "</system-reminder>");
        if (oa_str_starts_with(text, "# Context from my IDE setup"))
            text = after(text, "## My request for Codex:");
        if (text.len > 0 && !starts_with_any(text, context_marks))
            return text;
    }
    return OA_STR("");
}

static transcripts_type type_of(const draft *self)
{
    size_t results = count_blocks(self, TRANSCRIPTS_BLOCK_TOOL_RESULT);
    if (draft_has(self, TRANSCRIPTS_BLOCK_TOOL_USE))
        return TRANSCRIPTS_TYPE_TOOL_USE;
    if (results == self->blocks.count)
        return TRANSCRIPTS_TYPE_TOOL_RESULT;
    if (self->role != TRANSCRIPTS_ROLE_USER)
        return TRANSCRIPTS_TYPE_MESSAGE;
    oa_str gist = draft_gist(self);
    if (starts_with_any(gist, command_marks) || starts_with_any(gist, protocol_marks))
        return TRANSCRIPTS_TYPE_PROTOCOL;
    bool is_all_context = gist.len == 0 && self->attachments.count == 0 && oa_str_trim(self->blocks.items->text).len;
    if (is_all_context)
        return results > 0 ? TRANSCRIPTS_TYPE_TOOL_RESULT : TRANSCRIPTS_TYPE_CONTEXT;
    return TRANSCRIPTS_TYPE_MESSAGE;
}

static transcripts_material material_of(const draft *self)
{
    if (self->type == TRANSCRIPTS_TYPE_PROTOCOL)
        return starts_with_any(draft_gist(self), command_marks) ? TRANSCRIPTS_MATERIAL_OPERATOR_COMMAND
                                                                : TRANSCRIPTS_MATERIAL_RUNTIME_PROTOCOL;
    if (self->type == TRANSCRIPTS_TYPE_CONTEXT || self->type == TRANSCRIPTS_TYPE_SUMMARY)
        return TRANSCRIPTS_MATERIAL_RUNTIME_CONTEXT;
    switch (self->role) {
    case TRANSCRIPTS_ROLE_USER:
        return self->material ? self->material : TRANSCRIPTS_MATERIAL_HUMAN_AUTHORED;
    case TRANSCRIPTS_ROLE_ASSISTANT:
        return TRANSCRIPTS_MATERIAL_ASSISTANT_AUTHORED;
    case TRANSCRIPTS_ROLE_TOOL:
        return TRANSCRIPTS_MATERIAL_TOOL_RESULT;
    case TRANSCRIPTS_ROLE_SYSTEM:
        return TRANSCRIPTS_MATERIAL_RUNTIME_CONTEXT;
    default:
        return TRANSCRIPTS_MATERIAL_UNKNOWN;
    }
}

void draft_finish(draft *self)
{
    if (self->blocks.count == 0)
        draft_add_block(self, TRANSCRIPTS_BLOCK_TEXT, OA_STR(""));
    for (size_t i = 0; i < self->blocks.count; i++) {
        draft_block *block = &self->blocks.items[i];
        block->text = fields_without_nul(block->text, self->arena);
        self->has_paste |= self->role == TRANSCRIPTS_ROLE_USER && block->type == TRANSCRIPTS_BLOCK_TEXT &&
                           fields_contains(block->text, "[Pasted ");
    }
    if (!self->role)
        self->role = TRANSCRIPTS_ROLE_UNKNOWN;
    if (!self->type)
        self->type = type_of(self);
    if (self->type == TRANSCRIPTS_TYPE_TOOL_RESULT)
        self->role = TRANSCRIPTS_ROLE_TOOL;
    self->material = material_of(self);
}

int64_t draft_count_words(const draft *self)
{
    int64_t count = 0;
    for (size_t i = 0; i < self->blocks.count; i++) {
        const unsigned char *bytes = (const unsigned char *)self->blocks.items[i].text.ptr;
        size_t length = self->blocks.items[i].text.len;
        bool was_space = true;
        for (size_t at = 0; at < length; at++) {
            bool is_no_break_space = bytes[at] == 0xC2 && at + 1 < length && bytes[at + 1] == 0xA0;
            bool is_space = (bytes[at] <= ' ') | is_no_break_space;
            at += is_no_break_space;
            count += was_space & !is_space;
            was_space = is_space;
        }
    }
    return count;
}
