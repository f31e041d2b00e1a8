#include "handlers/inference/offer.h"

#include "handlers/handlers.h"

#define MAX_QUOTED_NAME 200

offer offer_of(const engine *host, oa_arena *arena)
{
    offer models = {0};
    if (model_is_configured(host->model))
        OA_APPEND(arena, &models, {.server = host->model, .id = model_id(host->model, arena)});
    if (model_is_configured(host->embedder))
        OA_APPEND(arena, &models,
                  {.server = host->embedder, .id = model_id(host->embedder, arena), .embeds_only = true});
    return models;
}

static bool has_hung_up(void *exchange)
{
    return oa_exchange_hung_up(exchange);
}

bool offer_load(oa_exchange *exchange, model *server, oa_error *error)
{
    return model_load(server, has_hung_up, exchange, error);
}

offer offer_loaded(oa_exchange *exchange)
{
    const engine *host = engine_of_exchange(exchange);
    oa_error ignored;
    offer_load(exchange, host->model, &ignored);
    offer_load(exchange, host->embedder, &ignored);
    return offer_of(host, oa_exchange_arena(exchange));
}

bool offer_find(oa_exchange *exchange, oa_str name, offered_model *found, oa_error *error)
{
    offer models = offer_loaded(exchange);
    for (size_t i = 0; i < models.count; i++) {
        *found = models.items[i];
        oa_str tagged = oa_str_format(oa_exchange_arena(exchange), "%s:latest", found->id.ptr);
        if (oa_str_is_nocase(name, found->id.ptr) || oa_str_is_nocase(name, tagged.ptr))
            return true;
    }
    return oa_fail(error, OA_ERROR_NOT_FOUND, "model `%.*s` not found; this Host serves %s",
                   OA_STR_ARG(oa_utf8_truncate(name, MAX_QUOTED_NAME)),
                   models.count > 0 ? models.items[0].id.ptr : "none");
}

model *offer_embedder(const engine *host)
{
    return model_is_configured(host->embedder) ? host->embedder : host->model;
}
