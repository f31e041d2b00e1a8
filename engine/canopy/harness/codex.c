/* OpenAI's Codex: `codex exec --json`. */
#include "engine/canopy/harness/harness.h"
#include "engine/proxy/dialect.h"

void codex_point_at_proxy(word_list *argv, oa_str proxy_url, bool has_budget)
{
    words_add(argv, "-c", "model_provider=\"conifer\"", "-c");
    words_format(argv,
                 "model_providers.conifer={name=\"Conifer\",base_url=\"%s/v1\",env_key=\"OPENAI_API_KEY\","
                 "wire_api=\"responses\"}",
                 proxy_url.ptr);
    if (has_budget)
        words_add(argv, "-c", "web_search=\"disabled\"");
}

/* It already runs in our sandbox, in which its own cannot be relied on to start. */
static void compose(const harness_job *job, word_list *argv, word_list *env)
{
    words_add(argv, job->program, "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox",
              "danger-full-access");
    codex_point_at_proxy(argv, job->proxy_url, true);
    if (job->model.ptr)
        words_format(argv, "--model=%s", job->model.ptr);
    words_add(argv, "--", oa_str_is(job->goal, "-") ? "- " : job->goal.ptr); /* a lone dash means standard input */
    words_add(env, "CODEX_HOME=" HARNESS_HOME);
    words_format(env, "OPENAI_API_KEY=%s", job->token.ptr);
}

/* The kinds of item that are a tool's use, and the member that says what was asked of it. */
static const struct {
    const char *type;
    const char *asked;
} tool_items[] = {
    {"command_execution", "command"},
    {"file_change", "changes"},
    {"mcp_tool_call", "arguments"},
    {"web_search", "query"},
};

static void read_tool_item(harness_reader *reader, const oa_json *item, const char *asked, bool is_complete,
                           oa_arena *arena)
{
    oa_str id = text_at(item, "id"), tool = text_at(item, "tool");
    if (!harness_has_call(reader, id)) {
        const oa_json *value = oa_json_get(item, asked);
        const oa_json_member member = {.key = oa_cstr(asked),
                                       .value = value ? *value : (oa_json){.kind = OA_JSON_NULL}};
        harness_send_call(reader, id, tool.ptr ? tool : text_at(item, "type"),
                          &(oa_json){.kind = OA_JSON_OBJECT, .object = {&member, 1}});
    }
    oa_str status = text_at(item, "status"), fault = text_at(oa_json_get(item, "error"), "message");
    if (is_complete)
        harness_send_result(reader, id, !status.ptr || oa_str_is(status, "completed"),
                            fault.ptr ? fault : text_at(item, "aggregated_output"), arena);
}

static void read_line(harness_reader *reader, const oa_json *line, oa_arena *arena)
{
    const oa_json *item = oa_json_get(line, "item");
    bool is_complete = has_type(line, "item.completed");
    for (size_t i = 0; i < OA_COUNT(tool_items); i++)
        if (has_type(item, tool_items[i].type))
            read_tool_item(reader, item, tool_items[i].asked, is_complete, arena);
    if (is_complete && has_type(item, "agent_message"))
        harness_keep(reader, &reader->last_message, text_at(item, "text"));
    if (has_type(line, "turn.completed"))
        harness_keep(reader, &reader->answer, reader->last_message);
    if (has_type(line, "turn.failed"))
        harness_keep(reader, &reader->failure, text_at(oa_json_get(line, "error"), "message"));
}

const harness codex_harness = {
    .id = CANOPY_HARNESS_ID_CODEX,
    .name = "Codex",
    .program = "codex",
    .install = "npm install -g @openai/codex",
    .dialect = CANOPY_HARNESS_DIALECT_OPENAI_RESPONSES,
    .compose = compose,
    .read = read_line,
};
