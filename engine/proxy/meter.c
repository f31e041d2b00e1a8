#include "engine/proxy/meter.h"

/* Counts only grow, and a later report may leave out what an earlier one said. */
static void raise_to(int64_t *count, const oa_json *object, const char *key)
{
    if (count_at(object, key) > *count)
        *count = count_at(object, key);
}

static bool has_count(const oa_json *object, const char *key)
{
    return oa_json_is(oa_json_get(object, key), OA_JSON_NUMERIC);
}

static void read_chat(meter *self, const oa_json *event)
{
    const oa_json *usage = oa_json_get(event, "usage");
    oa_json_array choices = items_at(event, "choices");
    raise_to(&self->counts.input_tokens, usage, "prompt_tokens");
    raise_to(&self->counts.output_tokens, usage, "completion_tokens");
    raise_to(&self->counts.cache_read_tokens, oa_json_get(usage, "prompt_tokens_details"), "cached_tokens");
    raise_to(&self->counts.reasoning_tokens, oa_json_get(usage, "completion_tokens_details"), "reasoning_tokens");
    self->has_usage |= has_count(usage, "prompt_tokens") && has_count(usage, "completion_tokens");
    self->finished |= choices.count > 0 ? value_at(choices.items, "finish_reason") || value_at(choices.items, "message")
                                        : self->has_usage;
}

static void read_responses(meter *self, const oa_json *event)
{
    const oa_json *response = value_at(event, "response") ? value_at(event, "response") : event;
    const oa_json *usage = oa_json_get(response, "usage");
    oa_str status = text_at(response, "status");
    raise_to(&self->counts.input_tokens, usage, "input_tokens");
    raise_to(&self->counts.output_tokens, usage, "output_tokens");
    raise_to(&self->counts.cache_read_tokens, oa_json_get(usage, "input_tokens_details"), "cached_tokens");
    raise_to(&self->counts.reasoning_tokens, oa_json_get(usage, "output_tokens_details"), "reasoning_tokens");
    if (has_count(usage, "input_tokens") && has_count(usage, "output_tokens")) {
        self->has_usage = true;
        self->finished = !oa_str_is(status, "in_progress") && !oa_str_is(status, "queued");
    }
}

static void read_anthropic(meter *self, const oa_json *event)
{
    bool is_start = has_type(event, "message_start");
    const oa_json *usage = oa_json_get(is_start ? oa_json_get(event, "message") : event, "usage");
    raise_to(&self->counts.input_tokens, usage, "input_tokens");
    raise_to(&self->counts.output_tokens, usage, "output_tokens");
    raise_to(&self->counts.cache_read_tokens, usage, "cache_read_input_tokens");
    raise_to(&self->counts.cache_write_tokens, usage, "cache_creation_input_tokens");
    self->has_usage |= has_count(usage, "input_tokens");
    self->finished |= !is_start && has_count(usage, "output_tokens");
}

void meter_read(meter *self, const oa_json *event)
{
    if (self->dialect == DIALECT_CHAT)
        read_chat(self, event);
    else if (self->dialect == DIALECT_RESPONSES)
        read_responses(self, event);
    else
        read_anthropic(self, event);
}

/* OpenAI counts cached tokens within the input, and Anthropic beside it. */
bool meter_total(const meter *self, proxy_usage *usage)
{
    *usage = self->counts;
    if (self->dialect == DIALECT_ANTHROPIC)
        usage->input_tokens += usage->cache_read_tokens + usage->cache_write_tokens;
    else if (usage->cache_read_tokens > usage->input_tokens)
        usage->cache_read_tokens = usage->input_tokens;
    return self->has_usage && self->finished;
}
