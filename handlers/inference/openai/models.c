/* GET /v1/models. */
#include "engine/base/clock.h"
#include "handlers/inference/offer.h"
#include "handlers/inference/refusal.h"
#include "openai_server.h"

static openai_model row_of(const offered_model *offered)
{
    return (openai_model){.id = offered->id, .created = model_describe(offered->server).modified_at / MS_PER_SECOND};
}

int openai_list_models(openai_list_models_call *call)
{
    offer models = offer_loaded(call->exchange);
    openai_model_list list = {0};
    for (size_t i = 0; i < models.count; i++)
        OA_APPEND(call->arena, &list.data, row_of(&models.items[i]));
    return openai_list_models_ok(call, &list);
}

int openai_retrieve_model(openai_retrieve_model_call *call)
{
    offered_model found;
    if (!offer_find(call->exchange, call->model, &found, &call->error))
        return inference_error(call);
    openai_model row = row_of(&found);
    return openai_retrieve_model_ok(call, &row);
}
