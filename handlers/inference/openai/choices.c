#include "handlers/inference/openai/choices.h"

void choices_add(generation *work, const model_request *request, oa_opt_int n)
{
    for (uint64_t i = 0; i < (n.set ? (uint64_t)n.value : 1); i++) {
        model_request *added = OA_PUSH(oa_exchange_arena(work->exchange), &work->requests);
        *added = *request;
        added->seed.value = (int64_t)((uint64_t)request->seed.value + i);
    }
}

oa_str choices_finish_reason(const model_reply *reply)
{
    if (reply->finish == MODEL_FINISH_LENGTH)
        return OA_STR("length");
    return reply->finish == MODEL_FINISH_TOOL_CALLS ? OA_STR("tool_calls") : OA_STR("stop");
}

openai_usage choices_usage(const generation *work)
{
    return (openai_usage){
        .prompt_tokens = work->usage.prompt_tokens,
        .completion_tokens = work->usage.completion_tokens,
        .total_tokens = work->usage.prompt_tokens + work->usage.completion_tokens,
        .prompt_tokens_details = {.cached_tokens = work->usage.reused_prefix_tokens},
    };
}

bool choices_want_usage(const openai_stream_options *options)
{
    return options && options->include_usage.value;
}

oa_str_list choices_texts(openai_texts *texts)
{
    return texts->which == OPENAI_TEXTS_IS_ARRAY ? texts->array : (oa_str_list){.items = &texts->string, .count = 1};
}
