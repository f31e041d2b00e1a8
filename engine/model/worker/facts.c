#include "engine/model/worker/facts.h"

#include "engine/model/worker/prompt.h"

/* llama.cpp describes a model as "llama 7B Q4_K - Medium", which files and clients call Q4_K_M. */
static oa_str quantization_in(oa_str description, oa_arena *arena)
{
    oa_str word, kind = OA_STR("");
    while (oa_str_split(&description, ' ', &word)) {
        if (oa_str_is(word, "-") && description.len > 0)
            return oa_str_format(arena, "%.*s_%c", OA_STR_ARG(kind), description.ptr[0]);
        if (!oa_str_starts_with(word, "("))
            kind = word;
    }
    return oa_str_copy(arena, kind);
}

worker_facts facts_of(const resident *model, oa_arena *arena)
{
    char family[64] = "", description[128] = "";
    llama_model_meta_val_str(model->model, "general.architecture", family, sizeof family);
    llama_model_desc(model->model, description, sizeof description);
    return (worker_facts){
        .family = oa_str_copy(arena, oa_cstr(family)),
        .quantization = quantization_in(oa_cstr(description), arena),
        .parameters = (int64_t)llama_model_n_params(model->model),
        .context_tokens = (int64_t)model->context_tokens,
        .width = llama_model_n_embd_out(model->model),
        .can_infill = prompt_can_infill(model),
    };
}
