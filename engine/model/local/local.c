/* The back end for a GGUF file: keeps a worker loaded, and starts another when it dies. */
#include "engine/base/log.h"
#include "engine/model/backend.h"
#include "engine/model/local/exchange.h"
#include "engine/model/local/launch.h"
#include "engine/model/local/requests.h"
#include "engine/model/queue.h"

#include <stdatomic.h>
#include <sys/stat.h>

typedef struct local {
    worker_launch launch;
    oa_arena arena;
    const worker_overseer *overseer; /* may be NULL */
    uint64_t kernels_version;        /* that the worker has; goes with `turn` */
    pthread_t preloader;
    atomic_bool closing;

    model_queue turn;     /* whoever has it may use the link */
    pthread_mutex_t lock; /* also held to change the rest, so that others may read them */
    worker_link *link;    /* NULL when no worker runs */
    bool ready;
    model_facts facts;
} local;

static oa_str local_id(void *context, oa_arena *arena)
{
    const local *self = context;
    return oa_str_copy(arena, self->launch.model_id);
}

static bool local_is_resident(void *context)
{
    local *self = context;
    pthread_mutex_lock(&self->lock);
    bool is_resident = self->ready && worker_link_is_alive(self->link);
    pthread_mutex_unlock(&self->lock);
    return is_resident;
}

static void set_link(local *self, worker_link *link, bool ready)
{
    pthread_mutex_lock(&self->lock);
    worker_link *old = self->link;
    self->link = link;
    self->ready = ready;
    pthread_mutex_unlock(&self->lock);
    if (old != link)
        worker_link_stop(old);
}

static model_facts local_describe(void *context)
{
    local *self = context;
    pthread_mutex_lock(&self->lock);
    model_facts facts = self->facts;
    pthread_mutex_unlock(&self->lock);
    return facts;
}

static void keep_facts(local *self, const worker_facts *told)
{
    struct stat file = {0};
    stat(self->launch.load.path.ptr, &file);
    pthread_mutex_lock(&self->lock);
    self->facts = (model_facts){
        .family = oa_str_copy(&self->arena, told->family),
        .quantization = oa_str_copy(&self->arena, told->quantization),
        .parameters = told->parameters,
        .context_tokens = told->context_tokens,
        .width = told->width,
        .can_infill = told->can_infill,
        .file_bytes = file.st_size,
        .modified_at = (int64_t)file.st_mtime * 1000,
    };
    pthread_mutex_unlock(&self->lock);
}

/* A cancellation leaves the worker loading, for the next request. */
static bool await_ready(local *self, cancellation cancel, oa_arena *arena, oa_error *error)
{
    worker_event event;
    bool received = worker_link_receive(self->link, cancel, arena, &event, error);
    if (!received && error->kind == OA_ERROR_CANCELLED)
        return false;
    if (received && event.which == WORKER_EVENT_IS_READY) {
        if (event.ready.warning.ptr)
            log_warning("the model %s: %s", self->launch.model_id.ptr, event.ready.warning.ptr);
        if (event.ready.tuned_kernel.ptr)
            log_info(
                "llama.cpp was built without AVX2, so %s runs on the tuned kernel %s; --no-tuned-kernels turns it off",
                self->launch.model_id.ptr, event.ready.tuned_kernel.ptr);
        keep_facts(self, &event.ready.facts);
        set_link(self, self->link, true);
        return true;
    }
    set_link(self, NULL, false);
    bool explained = received && event.which == WORKER_EVENT_IS_FAILED;
    return oa_fail(error, OA_ERROR_UNAVAILABLE, "the model %s does not load: %s", self->launch.load.path.ptr,
                   explained ? event.failed.message.ptr : "its worker stopped; the Host's log may say why");
}

static bool make_ready(local *self, cancellation cancel, oa_arena *arena, oa_error *error)
{
    if (local_is_resident(self))
        return true;
    self->kernels_version = 0;
    if (!self->link || self->ready)
        set_link(self, worker_launch_start(&self->launch, arena, error), false);
    return self->link && await_ready(self, cancel, arena, error);
}

static bool local_load(void *context, cancellation cancel, oa_error *error)
{
    local *self = context;
    if (local_is_resident(self))
        return true;
    if (!model_queue_enter(&self->turn, cancel, error))
        return false;
    oa_arena arena = {0};
    bool loaded = make_ready(self, cancel, &arena, error);
    oa_arena_free(&arena);
    model_queue_leave(&self->turn);
    return loaded;
}

static exchange_outcome update_kernels(local *self, oa_arena *arena, worker_event *answer, oa_error *error)
{
    const worker_overseer *overseer = self->overseer;
    uint64_t version = self->kernels_version;
    worker_command command = {.which = WORKER_COMMAND_IS_LAB};
    command.lab.order = overseer ? overseer->order_since(overseer->context, &version, arena) : NULL;
    if (!command.lab.order)
        return EXCHANGE_REPLIED;
    exchange_outcome outcome = exchange_run(self->link, &(worker_question){.command = &command}, arena, answer, error);
    if (outcome == EXCHANGE_REPLIED)
        self->kernels_version = version;
    return outcome;
}

static exchange_outcome try_asking(local *self, const worker_question *question, oa_arena *arena, worker_event *answer,
                                   oa_error *error)
{
    if (!make_ready(self, question->cancel, arena, error))
        return EXCHANGE_FAILED;
    *answer = (worker_event){0};
    exchange_outcome outcome = update_kernels(self, arena, answer, error);
    if (outcome == EXCHANGE_REPLIED)
        outcome = exchange_run(self->link, question, arena, answer, error);
    if (answer->which == WORKER_EVENT_IS_FAULTED)
        self->overseer->on_fault(self->overseer->context, &answer->faulted);
    if (outcome == EXCHANGE_BROKEN || outcome == EXCHANGE_UNHEARD) {
        log_warning("the model's worker stopped answering, and will be replaced");
        set_link(self, NULL, false);
    }
    return outcome;
}

bool local_ask(void *backend, const worker_question *question, oa_arena *arena, worker_event *answer, oa_error *error)
{
    local *self = backend;
    if (!model_queue_enter(&self->turn, question->cancel, error))
        return false;
    exchange_outcome outcome = try_asking(self, question, arena, answer, error);
    if (outcome == EXCHANGE_UNHEARD)
        outcome = try_asking(self, question, arena, answer, error);
    model_queue_leave(&self->turn);
    return outcome == EXCHANGE_REPLIED;
}

static bool is_closing(void *context)
{
    return ((local *)context)->closing;
}

static void *preload(void *context)
{
    oa_error error;
    if (!local_load(context, (cancellation){is_closing, context}, &error) && error.kind != OA_ERROR_CANCELLED)
        log_error("%s", error.message);
    return NULL;
}

static void release(local *self)
{
    set_link(self, NULL, false);
    worker_launch_release(&self->launch);
    model_queue_destroy(&self->turn);
    pthread_mutex_destroy(&self->lock);
    oa_arena arena = self->arena;
    oa_arena_free(&arena);
}

static void local_close(void *context)
{
    local *self = context;
    self->closing = true;
    pthread_join(self->preloader, NULL);
    release(self);
}

bool local_backend_open(const model_options *options, model_backend *backend, oa_error *error)
{
    oa_arena arena = {0};
    local *self = OA_NEW(&arena, local);
    if (!worker_launch_prepare(&self->launch, options, &arena, error)) {
        oa_arena_free(&arena);
        return false;
    }
    self->arena = arena;
    self->overseer = options->overseer;
    model_queue_init(&self->turn, 1, SIZE_MAX);
    pthread_mutex_init(&self->lock, NULL);
    if (pthread_create(&self->preloader, NULL, preload, self) != 0) {
        release(self);
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "cannot start a thread to load the model");
    }
    *backend = (model_backend){
        .self = self,
        .parallel = 1,
        .id = local_id,
        .is_resident = local_is_resident,
        .load = local_load,
        .chat = local_chat,
        .embed = local_embed,
        .describe = local_describe,
        .ask = local_ask,
        .close = local_close,
    };
    return true;
}
