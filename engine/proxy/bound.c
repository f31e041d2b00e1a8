#include "engine/proxy/bound.h"

#define DEFAULT_OUTPUT 16384
#define MAX_CHOICES 128
#define LEAST_THINKING 1024

/* A token is at least a byte. This is for what the upstream adds: its chat template, and its preamble about tools. */
#define TEMPLATE_TOKENS 1024

/* Each server obeys some of these. */
static const char *const output_keys[] = {"max_tokens", "max_completion_tokens", "max_output_tokens", "n_predict"};

/* With these, the upstream adds input of its own, or goes on after the reply. */
static const char *const unbounded_keys[] = {"previous_response_id", "conversation", "prompt",   "background",
                                             "web_search_options",   "mcp_servers",  "container"};
static const char *const hosted_tools[] = {"web_search",     "web_fetch",        "file_search", "code_interpreter",
                                           "code_execution", "image_generation", "mcp"};

static bool refuse(oa_error *error, const char *what)
{
    return oa_fail(error, OA_ERROR_INVALID, "this token has a budget, and the cost of a call with %s has no bound",
                   what);
}

static bool is_remote(oa_str url)
{
    return url.ptr && !oa_str_starts_with(url, "data:");
}

static bool is_reference(const oa_json *block)
{
    const oa_json *source = oa_json_get(block, "source");
    return has_type(block, "item_reference") || value_at(block, "file_id") || value_at(block, "file_url") ||
           value_at(oa_json_get(block, "file"), "file_id") || is_remote(text_at(block, "image_url")) ||
           is_remote(text_at(oa_json_get(block, "image_url"), "url")) || has_type(source, "url") ||
           has_type(source, "file");
}

/* NOLINTNEXTLINE(misc-no-recursion): the parser bounds the depth */
static bool holds_reference(oa_json_array blocks)
{
    for (size_t i = 0; i < blocks.count; i++) {
        const oa_json *block = &blocks.items[i];
        if (is_reference(block) || holds_reference(items_at(block, "content")) ||
            holds_reference(items_at(block, "output")))
            return true;
    }
    return false;
}

static bool check_tools(oa_json_array tools, oa_error *error)
{
    for (size_t i = 0; i < tools.count; i++)
        for (size_t kind = 0; kind < OA_COUNT(hosted_tools); kind++)
            if (oa_str_starts_with(text_at(&tools.items[i], "type"), hosted_tools[kind]))
                return refuse(error, hosted_tools[kind]);
    return true;
}

static bool check_bounded(const oa_json *body, oa_error *error)
{
    for (size_t i = 0; i < OA_COUNT(unbounded_keys); i++) {
        const oa_json *value = value_at(body, unbounded_keys[i]);
        if (value && (value->kind != OA_JSON_BOOL || value->boolean))
            return refuse(error, unbounded_keys[i]);
    }
    oa_json_array input = items_at(body, "input"); /* its items may bring tools too */
    for (size_t i = 0; i < input.count; i++)
        if (!check_tools(items_at(&input.items[i], "tools"), error))
            return false;
    if (!check_tools(items_at(body, "tools"), error))
        return false;
    if (holds_reference(items_at(body, "messages")) || holds_reference(input))
        return refuse(error, "an image, file or item that is not in the request");
    return !value_at(body, "n") || (count_at(body, "n") >= 1 && count_at(body, "n") <= MAX_CHOICES) ||
           refuse(error, "an n that is not from 1 to 128");
}

bool bound_measure(const model_call *call, const proxy_terms *terms, demand *most, oa_error *error)
{
    int64_t choices = count_at(call->body, "n");
    *most = (demand){.input_tokens = (int64_t)call->text.len + TEMPLATE_TOKENS,
                     .choices = choices >= 1 && choices <= MAX_CHOICES ? choices : 1};
    for (size_t i = 0; i < OA_COUNT(output_keys); i++)
        if (count_at(call->body, output_keys[i]) > most->output_tokens)
            most->output_tokens = count_at(call->body, output_keys[i]);
    if (most->output_tokens == 0)
        most->output_tokens = terms->max_output_tokens.set ? terms->max_output_tokens.value : DEFAULT_OUTPUT;
    return !terms->budget_nanousd.set || check_bounded(call->body, error);
}

bool bound_adds_usage(const model_call *call)
{
    return call->dialect == DIALECT_CHAT && oa_json_is_true(oa_json_get(call->body, "stream")) &&
           !oa_json_is_true(oa_json_get(oa_json_get(call->body, "stream_options"), "include_usage"));
}

/* A copy of `object`, which may be NULL, with `key` set to `value`, or without it if that is NULL. */
static const oa_json *with(const oa_json *object, const char *key, const oa_json *value, oa_arena *arena)
{
    oa_json_object old = oa_json_members(object);
    oa_json_member *members = OA_NEW_ARRAY(arena, oa_json_member, old.count + 1);
    size_t count = 0;
    for (size_t i = 0; i < old.count; i++)
        if (!oa_str_is(old.members[i].key, key))
            members[count++] = old.members[i];
    if (value)
        members[count++] = (oa_json_member){.key = oa_cstr(key), .value = *value};
    oa_json *copy = OA_NEW(arena, oa_json);
    *copy = (oa_json){.kind = OA_JSON_OBJECT, .object = {members, count}};
    return copy;
}

static const oa_json *with_count(const oa_json *object, const char *key, int64_t count, oa_arena *arena)
{
    return with(object, key, &(oa_json){.kind = OA_JSON_INTEGER, .integer = count}, arena);
}

/* Anthropic refuses a call that may think for longer than it may write. */
static const oa_json *fit_thinking(const oa_json *body, int64_t output_tokens, oa_arena *arena)
{
    const oa_json *thinking = oa_json_get(body, "thinking");
    if (count_at(thinking, "budget_tokens") < output_tokens)
        return body;
    int64_t half = output_tokens / 2;
    return with(body, "thinking", half < LEAST_THINKING ? NULL : with_count(thinking, "budget_tokens", half, arena),
                arena);
}

/* OpenAI's reasoning models refuse max_tokens, and some other servers know nothing else. */
static const char *obeyed_key(dialect spoken, bool to_openai)
{
    if (spoken == DIALECT_RESPONSES)
        return "max_output_tokens";
    return spoken == DIALECT_CHAT && to_openai ? "max_completion_tokens" : "max_tokens";
}

static const oa_json *cap_output(const oa_json *body, const char *obeyed, int64_t output_tokens, oa_arena *arena)
{
    for (size_t i = 0; i < OA_COUNT(output_keys); i++) {
        const char *key = output_keys[i];
        int64_t named = count_at(body, key);
        if ((value_at(body, key) || strcmp(key, obeyed) == 0) && (named == 0 || named > output_tokens))
            body = with_count(body, key, output_tokens, arena);
    }
    return fit_thinking(body, output_tokens, arena);
}

/* A request is mostly its history, so where members were only added, its own text is kept rather than written anew. */
static oa_str spell(const model_call *call, const oa_json *body, oa_arena *arena)
{
    oa_json_object old = call->body->object, now = body->object;
    for (size_t i = 0; i < old.count; i++)
        if (i == now.count || now.members[i].key.ptr != old.members[i].key.ptr)
            return oa_json_text(body, arena);
    if (now.count == old.count)
        return call->text;
    const oa_json added = {.kind = OA_JSON_OBJECT, .object = {now.members + old.count, now.count - old.count}};
    oa_str start = oa_str_trim(call->text), end = oa_json_text(&added, arena);
    return oa_str_format(arena, "%.*s%s%s", (int)start.len - 1, start.ptr, old.count > 0 ? "," : "", end.ptr + 1);
}

oa_str bound_rewrite(const model_call *call, const proxy_terms *terms, int64_t output_tokens, bool to_openai,
                     oa_arena *arena)
{
    const oa_json *body = call->body;
    if (terms->model.ptr && !oa_str_equal(text_at(body, "model"), terms->model))
        body = with(body, "model", &(oa_json){.kind = OA_JSON_STRING, .string = terms->model}, arena);
    if (terms->budget_nanousd.set)
        body = cap_output(body, obeyed_key(call->dialect, to_openai && !value_at(body, "max_tokens")), output_tokens,
                          arena);
    if (bound_adds_usage(call)) {
        const oa_json yes = {.kind = OA_JSON_BOOL, .boolean = true};
        body = with(body, "stream_options", with(oa_json_get(body, "stream_options"), "include_usage", &yes, arena),
                    arena);
    }
    return spell(call, body, arena);
}
