/* POST /v1/embeddings. */
#include "handlers/inference/openai/choices.h"
#include "handlers/inference/refusal.h"
#include "openai_server.h"

#include <endian.h>
#include <mbedtls/base64.h>

static oa_str base64_of(oa_number_list vector, oa_arena *arena)
{
    uint32_t *words = OA_NEW_ARRAY(arena, uint32_t, vector.count);
    for (size_t i = 0; i < vector.count; i++) {
        float value = (float)vector.items[i];
        memcpy(&words[i], &value, sizeof value);
        words[i] = htole32(words[i]);
    }
    size_t bytes = vector.count * sizeof *words, room = (bytes + 2) / 3 * 4 + 1, length = 0;
    unsigned char *text = oa_arena_alloc(arena, room);
    mbedtls_base64_encode(text, room, &length, (const unsigned char *)words, bytes);
    return (oa_str){(const char *)text, length};
}

static openai_embedding_embedding encoded(oa_number_list vector, openai_embedding_request_encoding_format format,
                                          oa_arena *arena)
{
    if (format == OPENAI_EMBEDDING_REQUEST_ENCODING_FORMAT_BASE64)
        return (openai_embedding_embedding){.which = OPENAI_EMBEDDING_EMBEDDING_IS_STRING,
                                            .string = base64_of(vector, arena)};
    return (openai_embedding_embedding){.which = OPENAI_EMBEDDING_EMBEDDING_IS_ARRAY, .array = vector};
}

int openai_create_embedding(openai_create_embedding_call *call)
{
    model_embedding_request request = {.dimensions = (size_t)call->body.dimensions.value};
    embedding work;
    if (!choices_read_texts(&call->body.input, "input", call->arena, &request.texts, &call->error) ||
        !inference_embed(call->exchange, request, &work, &call->error))
        return inference_error(call);
    int64_t tokens = work.result.usage.prompt_tokens;
    openai_embedding_list list = {.model = work.model, .usage = {.prompt_tokens = tokens, .total_tokens = tokens}};
    for (size_t i = 0; i < work.result.vectors.count; i++)
        *OA_PUSH(call->arena, &list.data) = (openai_embedding){
            .index = (int64_t)i,
            .embedding = encoded(work.result.vectors.items[i], call->body.encoding_format, call->arena),
        };
    return openai_create_embedding_ok(call, &list);
}
