#include "engine/model/upstream/refusal.h"

#include "engine/model/backend.h"
#include "engine/text/text.h"
#include "openai_types.h"

#include <inttypes.h>

/* Leaves room in an error for the fix. */
#define MAX_QUOTE 240

/* How OpenAI, vLLM, llama-server, LM Studio and Anthropic say that a prompt is too long. */
static const char *const overflow_signs[] = {
    "context_length_exceeded", "exceed_context_size", "maximum context length", "context size",
    "context length",          "context window",      "maximum model length",   "prompt is too long",
};

static bool is_overflow(oa_str body, oa_arena *arena)
{
    const char *text = oa_str_copy(arena, body).ptr;
    for (size_t i = 0; text && i < OA_COUNT(overflow_signs); i++)
        if (strcasestr(text, overflow_signs[i]))
            return true;
    return false;
}

/* The innermost error object. Its `message` is the best sentence that the body has. */
static openai_upstream_error read_complaint(oa_str body, oa_arena *arena)
{
    oa_error ignored;
    openai_upstream_error outer;
    openai_upstream_error inner;
    if (!openai_upstream_error_decode(body, arena, &outer, &ignored))
        return (openai_upstream_error){.message = body};
    if (outer.error && openai_upstream_error_from_json(outer.error, arena, &inner, &ignored))
        outer = inner;
    const oa_str sentences[] = {oa_json_string(outer.error), oa_json_string(outer.detail), body};
    for (size_t i = 0; i < OA_COUNT(sentences) && outer.message.len == 0; i++)
        outer.message = sentences[i];
    return outer;
}

static oa_str quote(const openai_upstream_error *complaint, oa_arena *arena)
{
    oa_str sentence = text_for_log(oa_utf8_truncate(oa_str_trim(complaint->message), MAX_QUOTE), arena);
    sentence = sentence.len > 0 ? oa_utf8_truncate(sentence, MAX_QUOTE) : OA_STR("no reason given");
    if (!complaint->n_prompt_tokens.set || !complaint->n_ctx.set)
        return sentence;
    return oa_str_format(arena, "it has %" PRId64 " tokens and the context holds %" PRId64,
                         complaint->n_prompt_tokens.value, complaint->n_ctx.value);
}

static const char *fix_for(int status)
{
    if (status == 401 || status == 403)
        return "; set " MODEL_API_KEY_VARIABLE " to a key that it accepts";
    if (status == 404 || status == 405)
        return "; check that --upstream ends in /v1, and name a model that the server has with --upstream-model";
    if (status / 100 == 3)
        return "; give --upstream the URL that it redirects to";
    return "";
}

static oa_error_kind kind_of(int status)
{
    if (status == 429)
        return OA_ERROR_BUSY;
    return status == 400 || status == 413 || status == 422 || status == 501 ? OA_ERROR_INVALID : OA_ERROR_UNAVAILABLE;
}

bool upstream_refusal(int status, oa_str body, oa_arena *arena, oa_error *error)
{
    openai_upstream_error complaint = read_complaint(body, arena);
    oa_str reason = quote(&complaint, arena);
    if (is_overflow(body, arena))
        return oa_fail(error, OA_ERROR_TOO_LARGE,
                       "the prompt is too long for the upstream model (%.*s); shorten it, or give the server a larger "
                       "context",
                       OA_STR_ARG(reason));
    if (status == 0)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "the upstream server failed in its reply: %.*s",
                       OA_STR_ARG(reason));
    return oa_fail(error, kind_of(status), "the upstream server answered %d: %.*s%s", status, OA_STR_ARG(reason),
                   fix_for(status));
}

bool upstream_no_answer(oa_error *error)
{
    if (error->kind == OA_ERROR_CANCELLED)
        return fail_cancelled(error);
    return oa_fail(error, OA_ERROR_UNAVAILABLE,
                   "the upstream server did not answer (%s); start it, or correct --upstream", error->message);
}
