#include "handlers/inference/openai/choices.h"

#include "handlers/inference/request.h"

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

/* Some servers read 0 as no tokens, and some as no limit. */
bool choices_read_limit(model_request *request, oa_opt_int limit, oa_error *error)
{
    if (!limit.set)
        return true;
    request->max_tokens = request_token_limit(limit);
    return limit.value != 0 || oa_fail(error, OA_ERROR_INVALID, "the token limit must be at least 1, or -1 for none");
}

bool choices_read_texts(const openai_texts *given, const char *member, oa_arena *arena, oa_str_list *texts,
                        oa_error *error)
{
    *texts = (oa_str_list){0};
    if (given->which == OPENAI_TEXTS_IS_STRING) {
        OA_APPEND(arena, texts, given->string);
        return true;
    }
    for (size_t i = 0; i < given->array.count; i++) {
        if (!oa_json_is(given->array.items[i], OA_JSON_STRING))
            return oa_fail(error, OA_ERROR_INVALID,
                           "/%s/%zu must be a string; token ids are not taken, since each model numbers its own",
                           member, i);
        OA_APPEND(arena, texts, given->array.items[i]->string);
    }
    return true;
}
