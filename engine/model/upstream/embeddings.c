#include "engine/model/upstream/embeddings.h"

#include "engine/model/backend.h"
#include "engine/model/upstream/refusal.h"
#include "openai_types.h"

#include <sys/param.h>

/* Keeps a reply well within the client's limit, however wide the model. */
#define TEXTS_AT_ONCE 64

static bool fetch(const oa_http_request *post, oa_arena *scratch, openai_upstream_embeddings *reply, oa_error *error)
{
    oa_http_reply answer;
    if (!oa_http_send(NULL, post, scratch, &answer, error))
        return upstream_no_answer(error);
    if (answer.status / 100 != 2)
        return upstream_refusal(answer.status, answer.body, scratch, error);
    return openai_upstream_embeddings_decode(answer.body, scratch, reply, error) ||
           oa_fail(error, OA_ERROR_UNAVAILABLE, "the upstream server's embeddings are malformed: %s", error->message);
}

/* A server may give them in any order. */
static bool place(const openai_upstream_embeddings *reply, oa_number_list *vectors, size_t count, oa_arena *arena,
                  oa_error *error)
{
    bool matches = reply->data.count == count;
    for (size_t i = 0; matches && i < count; i++) {
        const openai_upstream_embedding *given = &reply->data.items[i];
        size_t index = given->index.set ? (size_t)given->index.value : i;
        matches = index < count && !vectors[index].items;
        if (matches)
            vectors[index] = vector_copy(given->embedding, arena);
    }
    return matches || oa_fail(error, OA_ERROR_UNAVAILABLE, "the upstream server gave not one embedding for each input");
}

bool upstream_embed_texts(oa_http_request post, oa_str model_name, const model_embedding_request *request,
                          oa_arena *arena, model_embeddings *embeddings, oa_error *error)
{
    oa_str_list texts = request->texts;
    post.cancelled = request->is_cancelled;
    post.context = request->context;
    embeddings->vectors.items = OA_NEW_ARRAY(arena, oa_number_list, texts.count);
    embeddings->vectors.count = texts.count;
    bool embedded = true;
    for (size_t done = 0; embedded && done < texts.count; done += TEXTS_AT_ONCE) {
        oa_arena scratch = {0};
        openai_upstream_embeddings reply = {0};
        openai_upstream_embedding_request body = {
            .model = model_name,
            .input = {.items = texts.items + done, .count = MIN(texts.count - done, TEXTS_AT_ONCE)},
        };
        post.body = openai_upstream_embedding_request_encode(&body, &scratch);
        embedded = fetch(&post, &scratch, &reply, error) &&
                   place(&reply, embeddings->vectors.items + done, body.input.count, arena, error);
        if (embedded && reply.usage)
            embeddings->usage.prompt_tokens += MAX(reply.usage->prompt_tokens.value, 0);
        oa_arena_free(&scratch);
    }
    return embedded;
}
