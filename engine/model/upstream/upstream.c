/* The back end for an OpenAI-compatible server: where it is, how to sign in, and which model to ask for. */
#include "engine/model/backend.h"
#include "engine/model/upstream/completion.h"
#include "engine/model/upstream/embeddings.h"
#include "engine/model/upstream/refusal.h"
#include "engine/model/upstream/request.h"
#include "openai_types.h"

#include <stdlib.h>

/* Servers batch requests, or queue them by themselves. */
#define PARALLEL_REQUESTS 16

#define LISTING_TIMEOUT_MS 30000

/* A server may load a large model, and read a long prompt, before its first byte. */
#define STALL_TIMEOUT_MS (10 * 60 * 1000)

/* A shorter key is a placeholder such as "ollama", and hiding it would garble errors. */
#define MIN_SECRET_LENGTH 8

/* The id until the server names a model. A server with a single model takes any name. */
#define UNNAMED "upstream"

typedef struct upstream {
    const char *chat_url;
    const char *completions_url;
    const char *infill_url;
    const char *embeddings_url;
    const char *models_url;
    oa_str key;
    oa_http_header_list headers;
    bool named_by_user;

    pthread_mutex_t lock; /* guards the rest */
    oa_arena arena;
    oa_str name; /* empty until known */
} upstream;

static oa_str known_name(upstream *self)
{
    pthread_mutex_lock(&self->lock);
    oa_str name = self->name;
    pthread_mutex_unlock(&self->lock);
    return name;
}

static void set_name(upstream *self, oa_str name)
{
    pthread_mutex_lock(&self->lock);
    self->name = oa_str_copy(&self->arena, name);
    pthread_mutex_unlock(&self->lock);
}

static oa_str upstream_id(void *context, oa_arena *arena)
{
    oa_str name = known_name(context);
    return name.len > 0 ? oa_str_copy(arena, name) : OA_STR(UNNAMED);
}

static bool upstream_is_resident(void *context)
{
    (void)context;
    return true;
}

/* Servers quote a wrong key back, and errors reach clients and the journal. Always false. */
static bool hide_key(const upstream *self, oa_error *error)
{
    char *found;
    while (self->key.len >= MIN_SECRET_LENGTH && (found = strstr(error->message, self->key.ptr))) {
        memmove(found + 3, found + self->key.len, strlen(found + self->key.len) + 1);
        memset(found, '*', 3);
    }
    return false;
}

/* Ollama lists embedding models among the others, and they cannot chat. */
static oa_str first_chat_model(oa_str listing, oa_arena *arena)
{
    oa_error ignored;
    openai_upstream_models models;
    if (openai_upstream_models_decode(listing, arena, &models, &ignored))
        for (size_t i = 0; i < models.data.count; i++)
            if (!strcasestr(models.data.items[i].id.ptr, "embed"))
                return models.data.items[i].id;
    return (oa_str){0};
}

/* A server that answers but lists nothing stays unnamed: the chat itself will show whether that matters. */
static bool upstream_load(void *context, cancellation cancel, oa_error *error)
{
    upstream *self = context;
    if (known_name(self).len > 0)
        return true;
    oa_http_request get = {
        .url = self->models_url,
        .headers = self->headers,
        .timeout_ms = LISTING_TIMEOUT_MS,
        .cancelled = cancel.is_cancelled,
        .context = cancel.context,
    };
    oa_arena arena = {0};
    oa_http_reply listing;
    bool answered = oa_http_send(NULL, &get, &arena, &listing, error);
    if (answered && listing.status == 200)
        set_name(self, first_chat_model(listing.body, &arena));
    oa_arena_free(&arena);
    return answered || upstream_no_answer(error);
}

static bool upstream_chat(void *context, const model_request *request, oa_arena *arena, model_reply *reply,
                          oa_error *error)
{
    upstream *self = context;
    if (!upstream_load(self, cancellation_of(request), error))
        return false;
    oa_http_request post = {
        .method = "POST",
        .headers = self->headers,
        .truncate = true,
        .stall_timeout_ms = STALL_TIMEOUT_MS,
    };
    int status;
    /* llama-server ignores a `suffix` in silence, and has a route of its own for gaps. */
    if (request->prompt && request->prompt->suffix.ptr) {
        post.url = self->infill_url;
        post.body = upstream_infill_body(request, upstream_id(self, arena), arena);
        if (upstream_complete(post, request, arena, reply, &status, error))
            return true;
        if (status != 404 && status != 405)
            return hide_key(self, error);
    }
    post.url = request->prompt ? self->completions_url : self->chat_url;
    post.body = upstream_request_body(request, upstream_id(self, arena), arena);
    if (upstream_complete(post, request, arena, reply, &status, error))
        return true;
    if (status == 404 && !self->named_by_user)
        set_name(self, (oa_str){0}); /* the server's models may have changed */
    return hide_key(self, error);
}

static bool upstream_embed(void *context, const model_embedding_request *request, oa_arena *arena,
                           model_embeddings *embeddings, oa_error *error)
{
    upstream *self = context;
    if (!upstream_load(self, (cancellation){request->is_cancelled, request->context}, error))
        return false;
    oa_http_request post = {
        .method = "POST",
        .url = self->embeddings_url,
        .headers = self->headers,
        .stall_timeout_ms = STALL_TIMEOUT_MS,
    };
    return upstream_embed_texts(post, upstream_id(self, arena), request, arena, embeddings, error) ||
           hide_key(self, error);
}

static void upstream_close(void *context)
{
    upstream *self = context;
    pthread_mutex_destroy(&self->lock);
    oa_arena arena = self->arena;
    oa_arena_free(&arena);
}

static oa_str without_suffix(oa_str text, const char *suffix)
{
    while (oa_str_ends_with(text, suffix))
        text.len -= strlen(suffix);
    return text;
}

/* Takes the URL as people paste it: with a last slash, without its /v1, or with the route after it. */
static bool set_urls(upstream *self, const char *given, oa_error *error)
{
    oa_url url;
    const char *text = oa_str_copy(&self->arena, oa_str_trim(oa_cstr(given))).ptr;
    if (!oa_url_parse(text, &self->arena, &url, error))
        return oa_fail_context(error, "--upstream needs a URL such as http://localhost:11434/v1");
    oa_str base = {text, strcspn(text, "?#")};
    const char *query = text + base.len;
    base = without_suffix(without_suffix(base, "/"), "/chat/completions");
    const char *root =
        oa_str_format(&self->arena, "%.*s%s", OA_STR_ARG(base), oa_str_is(url.path, "/") ? "/v1" : "").ptr;
    self->chat_url = oa_str_format(&self->arena, "%s/chat/completions%s", root, query).ptr;
    self->completions_url = oa_str_format(&self->arena, "%s/completions%s", root, query).ptr;
    self->infill_url = oa_str_format(&self->arena, "%.*s/infill%s", OA_STR_ARG(without_suffix(base, "/v1")), query).ptr;
    self->embeddings_url = oa_str_format(&self->arena, "%s/embeddings%s", root, query).ptr;
    self->models_url = oa_str_format(&self->arena, "%s/models%s", root, query).ptr;
    return true;
}

static void set_headers(upstream *self, const char *key)
{
    oa_arena *arena = &self->arena;
    self->key = oa_str_copy(arena, oa_str_trim(oa_cstr(key ? key : getenv(MODEL_API_KEY_VARIABLE))));
    oa_http_header_add(arena, &self->headers, "Content-Type", OA_STR("application/json"));
    if (self->key.len > 0)
        oa_http_header_add(arena, &self->headers, "Authorization", oa_str_format(arena, "Bearer %s", self->key.ptr));
}

bool upstream_backend_open(const model_options *options, model_backend *backend, oa_error *error)
{
    oa_arena arena = {0};
    upstream *self = OA_NEW(&arena, upstream);
    self->arena = arena;
    pthread_mutex_init(&self->lock, NULL);
    if (!set_urls(self, options->upstream_url, error)) {
        upstream_close(self);
        return false;
    }
    set_headers(self, options->upstream_api_key);
    set_name(self, oa_cstr(options->upstream_model));
    self->named_by_user = self->name.len > 0;
    *backend = (model_backend){
        .self = self,
        .parallel = PARALLEL_REQUESTS,
        .id = upstream_id,
        .is_resident = upstream_is_resident,
        .load = upstream_load,
        .chat = upstream_chat,
        .embed = upstream_embed,
        .close = upstream_close,
    };
    return true;
}
