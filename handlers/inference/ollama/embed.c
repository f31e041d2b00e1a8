/* POST /api/embed and /api/embeddings. */
#include "handlers/inference/ollama/durations.h"
#include "handlers/inference/refusal.h"
#include "handlers/inference/work.h"
#include "ollama_server.h"

/* An empty string is how clients ask only to load the model. */
static oa_str_list alone(oa_str *text)
{
    return (oa_str_list){.items = text, .count = text->len > 0};
}

int ollama_embed(ollama_embed_call *call)
{
    ollama_embed_request *body = &call->body;
    model_embedding_request request = {
        .texts =
            body->input.which == OLLAMA_EMBED_REQUEST_INPUT_IS_ARRAY ? body->input.array : alone(&body->input.string),
        .truncate = !body->truncate.set || body->truncate.value,
        .dimensions = (size_t)body->dimensions.value,
    };
    embedding work;
    if (!inference_embed(call->exchange, request, &work, &call->error))
        return inference_error(call);
    ollama_vectors reply = {
        .model = work.model,
        .embeddings = {.items = work.result.vectors.items, .count = work.result.vectors.count},
        .total_duration = nanoseconds_of(work.total_ms),
        .load_duration = nanoseconds_of(work.result.usage.queue_wait_ms),
        .prompt_eval_count = work.result.usage.prompt_tokens,
    };
    return ollama_embed_ok(call, &reply);
}

int ollama_embeddings(ollama_embeddings_call *call)
{
    model_embedding_request request = {.texts = alone(&call->body.prompt), .truncate = true};
    embedding work;
    if (!inference_embed(call->exchange, request, &work, &call->error))
        return inference_error(call);
    ollama_vector reply = {0};
    if (work.result.vectors.count > 0)
        reply.embedding = work.result.vectors.items[0];
    return ollama_embeddings_ok(call, &reply);
}
