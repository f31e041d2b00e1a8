/* Anthropic's Claude Code: `claude --print --output-format stream-json`. */
#include "engine/canopy/harness/harness.h"
#include "engine/proxy/dialect.h"

/* Nobody can answer a prompt, so the tools that stay in the sandbox are allowed beforehand. */
static void compose(const harness_job *job, word_list *argv, word_list *env)
{
    words_add(argv, job->program, "--print", "--output-format=stream-json", "--verbose",
              "--permission-mode=acceptEdits", "--allowedTools=Bash", "--disallowedTools=WebSearch");
    if (job->model.ptr)
        words_format(argv, "--model=%s", job->model.ptr);
    words_add(argv, "--", job->goal.ptr);
    words_add(env, "CLAUDE_CONFIG_DIR=" HARNESS_HOME, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1");
    words_format(env, "ANTHROPIC_BASE_URL=%s", job->proxy_url.ptr);
    words_format(env, "ANTHROPIC_AUTH_TOKEN=%s", job->token.ptr);
}

static void read_block(harness_reader *reader, const oa_json *block, oa_arena *arena)
{
    if (has_type(block, "tool_use"))
        harness_send_call(reader, text_at(block, "id"), text_at(block, "name"), oa_json_get(block, "input"));
    if (!has_type(block, "tool_result"))
        return;
    oa_json_array content = items_at(block, "content");
    harness_send_result(reader, text_at(block, "tool_use_id"), !oa_json_is_true(oa_json_get(block, "is_error")),
                        content.count > 0 ? text_at(content.items, "text") : text_at(block, "content"), arena);
}

static void read_result(harness_reader *reader, const oa_json *line)
{
    oa_json_array denials = items_at(line, "permission_denials"), errors = items_at(line, "errors");
    for (size_t i = 0; i < denials.count; i++)
        if (text_at(&denials.items[i], "tool_name").ptr)
            reader->on_event(reader->context,
                             &(host_turn_event){.which = HOST_TURN_EVENT_IS_DENIED,
                                                .denied.action = text_at(&denials.items[i], "tool_name")});
    oa_str subtype = text_at(line, "subtype"), text = text_at(line, "result");
    if (oa_str_is(subtype, "success") && !oa_json_is_true(oa_json_get(line, "is_error")))
        harness_keep(reader, &reader->answer, text);
    else
        harness_keep(reader, &reader->failure,
                     text.len > 0       ? text
                     : errors.count > 0 ? oa_json_string(errors.items)
                                        : subtype);
}

static void read_line(harness_reader *reader, const oa_json *line, oa_arena *arena)
{
    oa_json_array blocks = items_at(oa_json_get(line, "message"), "content");
    for (size_t i = 0; i < blocks.count; i++)
        read_block(reader, &blocks.items[i], arena);
    if (has_type(line, "result"))
        read_result(reader, line);
}

const harness claude_code_harness = {
    .id = CANOPY_HARNESS_ID_CLAUDE_CODE,
    .name = "Claude Code",
    .program = "claude",
    .install = "npm install -g @anthropic-ai/claude-code",
    .dialect = CANOPY_HARNESS_DIALECT_ANTHROPIC,
    .compose = compose,
    .read = read_line,
};
