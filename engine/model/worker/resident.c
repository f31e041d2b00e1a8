#include "engine/model/worker/resident.h"

#include <sched.h>
#include <stdio.h>
#include <sys/param.h>

#define DEFAULT_MAX_CONTEXT 8192
#define DEFAULT_MAX_THREADS 8
#define BATCH_TOKENS 512
#define DEFAULT_MAX_EMBEDDED 2048

static void keep_first_error(enum ggml_log_level level, const char *text, void *context)
{
    resident *self = context;
    if (level == GGML_LOG_LEVEL_ERROR && !self->complaint[0])
        snprintf(self->complaint, sizeof self->complaint, "%.*s", OA_STR_ARG(oa_str_trim(oa_cstr(text))));
}

static bool go_on_loading(float progress, void *context)
{
    (void)progress;
    return !cancellation_requested(((resident *)context)->cancel);
}

static bool load_weights(resident *self, const char *path, oa_error *error)
{
    static ggml_backend_dev_t no_gpus[] = {NULL};
    struct llama_model_params params = llama_model_default_params();
    params.devices = no_gpus;
    params.n_gpu_layers = 0;
    params.use_extra_bufts = false; /* kernels read weights as the file has them */
    params.progress_callback = go_on_loading;
    params.progress_callback_user_data = self;
    self->model = llama_model_load_from_file(path, params);
    return self->model || oa_fail(error, OA_ERROR_UNAVAILABLE, "%s", self->complaint);
}

static bool check_can_write(const resident *self, oa_error *error)
{
    return (llama_model_has_decoder(self->model) && !llama_model_has_encoder(self->model) &&
            llama_get_memory(self->context)) ||
           oa_fail(error, OA_ERROR_UNAVAILABLE,
                   "it is not a chat model; if it gives embeddings, use --embedding-model");
}

static int default_threads(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? MIN(CPU_COUNT(&allowed), DEFAULT_MAX_THREADS) : 1;
}

static bool make_context(resident *self, const worker_load *load, oa_error *error)
{
    int64_t usual =
        MIN(llama_model_n_ctx_train(self->model), load->embeds_only ? DEFAULT_MAX_EMBEDDED : DEFAULT_MAX_CONTEXT);
    struct llama_context_params params = llama_context_default_params();
    params.n_ctx = (uint32_t)(load->context_tokens > 0 ? load->context_tokens : usual);
    params.n_batch = params.n_ubatch = load->embeds_only ? params.n_ctx : BATCH_TOKENS;
    params.embeddings = load->embeds_only;
    params.n_threads = params.n_threads_batch = load->threads > 0 ? (int)load->threads : default_threads();
    params.flash_attn_type = LLAMA_FLASH_ATTN_TYPE_DISABLED;
    params.abort_callback = self->cancel.is_cancelled;
    params.abort_callback_data = self->cancel.context;
    binder_attach(&self->binder, self->model, !load->no_tuned_kernels, &params);
    self->context = llama_init_from_model(self->model, params);
    if (!self->context)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "no context of %u tokens could be made: %s", params.n_ctx,
                       self->complaint);
    self->context_tokens = MIN(params.n_ctx, llama_n_ctx(self->context));
    return load->embeds_only || check_can_write(self, error);
}

bool resident_load(resident *self, const worker_load *load, cancellation cancel, oa_error *error)
{
    self->cancel = cancel;
    self->is_sandboxed = load->sandboxed;
    llama_log_set(keep_first_error, self);
    llama_backend_init();
    if (!load_weights(self, load->path.ptr, error) || !make_context(self, load, error))
        return false;
    self->tokenizer = tokenizer_for(llama_model_get_vocab(self->model), &self->arena);
    return true;
}

void resident_unload(resident *self)
{
    llama_free(self->context);
    kernel_set_unload(&self->kernels);
    binder_release(&self->binder);
    llama_model_free(self->model);
    llama_log_set(NULL, NULL);
    oa_arena_free(&self->arena);
}

/* A recurrent model cannot forget part of what it has read, and starts over. */
static void keep_only(resident *self, size_t count)
{
    llama_memory_t memory = llama_get_memory(self->context);
    self->cached.count = llama_memory_seq_rm(memory, 0, (llama_pos)count, -1) ? count : 0;
    if (self->cached.count == 0)
        llama_memory_clear(memory, false);
}

void resident_forget(resident *self)
{
    keep_only(self, 0);
}

static bool decode(resident *self, llama_token *tokens, size_t count, oa_error *error)
{
    self->complaint[0] = '\0';
    int status = llama_decode(self->context, llama_batch_get_one(tokens, (int32_t)count));
    if (status == 0 && !cancellation_requested(self->cancel))
        return true;
    keep_only(self, self->cached.count);
    if (cancellation_requested(self->cancel))
        return oa_fail(error, OA_ERROR_CANCELLED, "the request was cancelled");
    return oa_fail(error, OA_ERROR_UNAVAILABLE, "llama.cpp failed with status %d: %s", status, self->complaint);
}

bool resident_extend(resident *self, llama_token *tokens, size_t count, oa_error *error)
{
    for (size_t done = 0; done < count;) {
        size_t batch = MIN(count - done, llama_n_batch(self->context));
        if (!decode(self, tokens + done, batch, error))
            return false;
        for (; batch > 0; batch--)
            OA_APPEND(&self->arena, &self->cached, tokens[done++]);
    }
    return true;
}

/* The last token is always computed, since its logits are needed. */
bool resident_start(resident *self, token_list prompt, size_t *reused, oa_error *error)
{
    size_t shared = 0;
    while (shared < self->cached.count && shared + 1 < prompt.count &&
           self->cached.items[shared] == prompt.items[shared])
        shared++;
    keep_only(self, shared);
    *reused = self->cached.count;
    return resident_extend(self, prompt.items + *reused, prompt.count - *reused, error);
}
