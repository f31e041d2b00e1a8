#include "engine/model/worker/template.h"

#include "engine/model/worker/dialog.h"

#define FALLBACK_TEMPLATE "chatml"

/* NULL if the model has none that llama.cpp knows. */
static const char *own_template(const resident *model)
{
    const char *source = llama_model_chat_template(model->model, NULL);
    const llama_chat_message probe = {.role = "user", .content = ""};
    return source && llama_chat_apply_template(source, &probe, 1, true, NULL, 0) >= 0 ? source : NULL;
}

oa_str template_warning(const resident *model)
{
    if (own_template(model))
        return (oa_str){0};
    return OA_STR("it has no chat template that llama.cpp knows, so ChatML is used and its replies may be poor");
}

bool template_knows_calls(const resident *model)
{
    const char *source = own_template(model);
    return source && strstr(source, CALL_OPEN);
}

static void defuse(const void *context, oa_str text, oa_buf *out)
{
    tokenizer_defuse(context, text, out);
}

static oa_str render(const char *source, dialog_turn_list turns, oa_arena *arena)
{
    llama_chat_message *messages = OA_NEW_ARRAY(arena, llama_chat_message, turns.count);
    for (size_t i = 0; i < turns.count; i++)
        messages[i] = (llama_chat_message){
            .role = worker_message_role_name(turns.items[i].role).ptr,
            .content = oa_buf_str(&turns.items[i].text).ptr,
        };
    int32_t length = llama_chat_apply_template(source, messages, turns.count, true, NULL, 0);
    char *text = OA_NEW_ARRAY(arena, char, (size_t)length + 1);
    llama_chat_apply_template(source, messages, turns.count, true, text, length);
    return (oa_str){text, (size_t)length};
}

oa_str template_render(const resident *model, const worker_chat *chat, oa_arena *arena)
{
    const char *source = own_template(model);
    dialog_style style = {
        .knows_calls = template_knows_calls(model),
        .add_text = defuse,
        .context = &model->tokenizer,
    };
    oa_str text = render(source ? source : FALLBACK_TEMPLATE, dialog_compose(chat, &style, arena), arena);
    return chat->must_call ? oa_str_format(arena, "%s" CALL_OPEN "\n", text.ptr) : text;
}
