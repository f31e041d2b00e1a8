#include "engine/model/worker/prompt.h"

#include "engine/model/worker/template.h"

bool prompt_can_infill(const resident *model)
{
    const struct llama_vocab *vocabulary = model->tokenizer.vocabulary;
    return llama_vocab_fim_pre(vocabulary) != LLAMA_TOKEN_NULL && llama_vocab_fim_suf(vocabulary) != LLAMA_TOKEN_NULL &&
           llama_vocab_fim_mid(vocabulary) != LLAMA_TOKEN_NULL;
}

/* A mark that the model lacks is a blank line. */
static void add_marked(const tokenizer *words, llama_token mark, oa_str text, oa_buf *out)
{
    oa_buf_add(out, mark == LLAMA_TOKEN_NULL ? OA_STR("\n\n") : tokenizer_piece(words, mark, out->arena));
    tokenizer_defuse(words, text, out);
}

/* As code models see a repository in training: its name, and each file under its own. The last has the gap. */
static void add_files(const tokenizer *words, worker_file_list files, oa_buf *out)
{
    llama_token separator = llama_vocab_fim_sep(words->vocabulary);
    add_marked(words, llama_vocab_fim_rep(words->vocabulary), OA_STR("project\n"), out);
    for (size_t i = 0; i < files.count; i++) {
        add_marked(words, separator, files.items[i].name, out);
        oa_buf_putc(out, '\n');
        tokenizer_defuse(words, files.items[i].text, out);
    }
    add_marked(words, separator, OA_STR("file\n"), out);
}

static oa_str gap_text(const tokenizer *words, const worker_prompt *gap, oa_arena *arena)
{
    oa_buf out = {.arena = arena};
    if (gap->files.count > 0)
        add_files(words, gap->files, &out);
    add_marked(words, llama_vocab_fim_pre(words->vocabulary), gap->text, &out);
    add_marked(words, llama_vocab_fim_suf(words->vocabulary), gap->suffix, &out);
    add_marked(words, llama_vocab_fim_mid(words->vocabulary), OA_STR(""), &out);
    return oa_buf_str(&out);
}

/* Bare text may spell special tokens, since whoever sends it has applied a template of their own. */
static bool text_for(const resident *model, const worker_chat *chat, oa_arena *arena, oa_str *text, oa_error *error)
{
    if (!chat->prompt && chat->messages.count == 0)
        return oa_fail(error, OA_ERROR_INVALID, "a chat needs at least one message");
    if (chat->prompt && chat->prompt->suffix.ptr && !prompt_can_infill(model))
        return oa_fail(error, OA_ERROR_INVALID,
                       "this model has no infill tokens, so it cannot fill a gap; serve a code model that has them, "
                       "such as Qwen2.5-Coder");
    if (!chat->prompt)
        *text = template_render(model, chat, arena);
    else
        *text = chat->prompt->suffix.ptr ? gap_text(&model->tokenizer, chat->prompt, arena) : chat->prompt->text;
    return true;
}

static bool refuse(const resident *model, const char *qualifier, size_t count, oa_error *error)
{
    return oa_fail(error, OA_ERROR_TOO_LARGE,
                   "the prompt is too long: it has %s%zu tokens and the model's context holds %zu; shorten it, or "
                   "give the model a larger context",
                   qualifier, count, model->context_tokens);
}

bool prompt_for(const resident *model, const worker_chat *chat, oa_arena *arena, token_list *prompt, oa_error *error)
{
    oa_str text;
    if (!text_for(model, chat, arena, &text, error))
        return false;
    size_t fewest = text.len / model->tokenizer.longest_token;
    if (fewest >= model->context_tokens)
        return refuse(model, "at least ", fewest, error);
    *prompt = tokenizer_start(&model->tokenizer, text, arena);
    if (prompt->count == 0)
        return oa_fail(error, OA_ERROR_INVALID, "the prompt is empty, and this model needs some text to go on from");
    return prompt->count < model->context_tokens || refuse(model, "", prompt->count, error);
}
