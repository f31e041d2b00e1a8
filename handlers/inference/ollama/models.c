/* What Ollama's clients ask about the server and its models. */
#include "engine/base/secret.h"
#include "engine/base/timestamp.h"
#include "handlers/handlers.h"
#include "handlers/inference/offer.h"
#include "handlers/inference/refusal.h"
#include "ollama_server.h"

#include <inttypes.h>

/* A model stays loaded for as long as the Host runs. */
#define NEVER "2200-01-01T00:00:00Z"

/* Editors turn infill on when the template mentions .Suffix. */
#define PLAIN_TEMPLATE "{{ .Prompt }}"
#define INFILL_TEMPLATE "{{ .Prompt }}{{ .Suffix }}"

int ollama_heartbeat(ollama_heartbeat_call *call)
{
    return ollama_heartbeat_ok(call, OA_STR("Ollama is running"));
}

int ollama_version(ollama_version_call *call)
{
    return ollama_version_ok(call, &(ollama_release){.version = oa_cstr(ollama_api.version)});
}

static oa_str size_of(int64_t parameters, oa_arena *arena)
{
    double millions = (double)parameters / 1e6;
    return millions < 1000 ? oa_str_format(arena, "%.2fM", millions) : oa_str_format(arena, "%.1fB", millions / 1000);
}

static ollama_details details_of(const model_facts *facts, oa_arena *arena)
{
    ollama_details details = {0};
    if (facts->family.ptr) {
        details = (ollama_details){
            .format = OA_STR("gguf"),
            .family = facts->family,
            .parameter_size = size_of(facts->parameters, arena),
            .quantization_level = facts->quantization,
        };
        OA_APPEND(arena, &details.families, facts->family);
    }
    return details;
}

static ollama_model row_of(oa_str id, const model_facts *facts, oa_arena *arena)
{
    oa_str identity = oa_str_format(arena, "%s %" PRId64 " %" PRId64, id.ptr, facts->file_bytes, facts->modified_at);
    return (ollama_model){
        .name = id,
        .model = id,
        .modified_at = timestamp_format(facts->modified_at, arena),
        .size = facts->file_bytes,
        .digest = sha256_hex(identity, arena),
        .details = details_of(facts, arena),
    };
}

int ollama_tags(ollama_tags_call *call)
{
    offer models = offer_loaded(call->exchange);
    ollama_models reply = {0};
    for (size_t i = 0; i < models.count; i++) {
        model_facts facts = model_describe(models.items[i].server);
        OA_APPEND(call->arena, &reply.models, row_of(models.items[i].id, &facts, call->arena));
    }
    return ollama_tags_ok(call, &reply);
}

int ollama_ps(ollama_ps_call *call)
{
    offer models = offer_of(host_of(call), call->arena);
    ollama_models reply = {0};
    for (size_t i = 0; i < models.count; i++) {
        if (!model_is_resident(models.items[i].server))
            continue;
        model_facts facts = model_describe(models.items[i].server);
        ollama_model row = row_of(models.items[i].id, &facts, call->arena);
        row.expires_at = OA_STR(NEVER);
        row.size_vram = oa_some_int(0);
        row.context_length = (oa_opt_int){.set = facts.context_tokens > 0, .value = facts.context_tokens};
        OA_APPEND(call->arena, &reply.models, row);
    }
    return ollama_ps_ok(call, &reply);
}

static ollama_description_model_info info_of(const model_facts *facts, oa_arena *arena)
{
    ollama_description_model_info info = {.general_architecture = facts->family};
    if (facts->family.ptr) {
        info.general_parameter_count = oa_some_int(facts->parameters);
        OA_APPEND(arena, &info.extra,
                  {oa_str_format(arena, "%s.context_length", facts->family.ptr), facts->context_tokens});
        OA_APPEND(arena, &info.extra, {oa_str_format(arena, "%s.embedding_length", facts->family.ptr), facts->width});
    }
    return info;
}

static oa_str_list capabilities_of(const offered_model *offered, const model_facts *facts, oa_arena *arena)
{
    oa_str_list names = {0};
    OA_APPEND(arena, &names, offered->embeds_only ? OA_STR("embedding") : OA_STR("completion"));
    if (!offered->embeds_only)
        OA_APPEND(arena, &names, OA_STR("tools"));
    if (!offered->embeds_only && facts->can_infill)
        OA_APPEND(arena, &names, OA_STR("insert"));
    return names;
}

static oa_str name_in(const ollama_show_request *body)
{
    return body->model.len > 0 ? body->model : body->name;
}

int ollama_pull(ollama_pull_call *call)
{
    offered_model found;
    if (offer_find(call->exchange, name_in(&call->body), &found, &call->error))
        return ollama_pull_ok(call, &(ollama_pulled){0});
    oa_error_add_context(&call->error, "models are downloaded with `conifer pull`");
    return inference_error(call);
}

int ollama_show(ollama_show_call *call)
{
    offered_model found;
    if (!offer_find(call->exchange, name_in(&call->body), &found, &call->error) ||
        !offer_load(call->exchange, found.server, &call->error))
        return inference_error(call);
    model_facts facts = model_describe(found.server);
    ollama_description description = {
        .modified_at = timestamp_format(facts.modified_at, call->arena),
        .template_ = oa_cstr(facts.can_infill ? INFILL_TEMPLATE : PLAIN_TEMPLATE),
        .details = details_of(&facts, call->arena),
        .model_info = info_of(&facts, call->arena),
        .capabilities = capabilities_of(&found, &facts, call->arena),
    };
    if (facts.context_tokens > 0)
        description.parameters = oa_str_format(call->arena, "num_ctx %" PRId64, facts.context_tokens);
    return ollama_show_ok(call, &description);
}
