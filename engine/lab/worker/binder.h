/*
 * Decides who computes each node: the user's kernel that is bound to its site, else the first built-in kernel that
 * accepts it, else llama.cpp. The library asks about every node before it computes any, and the binder answers by
 * rewriting the node, so a kernel runs on the library's own threads with no pause between nodes.
 */
#ifndef ENGINE_LAB_WORKER_BINDER_H
#define ENGINE_LAB_WORKER_BINDER_H

#include "engine/lab/worker/guard.h"
#include "engine/lab/worker/place.h"
#include "engine/lab/worker/team.h"

#include <llama.h>

typedef struct binder binder;

typedef struct bound_kernel {
    oa_str name;
    conifer_kernel functions;
    node_op op;
    const guard_suspect *suspect; /* NULL for a built-in one */
    binder *binder;
    node_redirection redirection;
    int64_t calls;
} bound_kernel;

typedef struct bound_kernel_list {
    OA_LIST_OF(bound_kernel *);
} bound_kernel_list;

typedef struct site_binding {
    int64_t site;
    bound_kernel *kernel;
} site_binding;

/* A span's kernel is bound to the site of each member. */
typedef struct site_binding_list {
    OA_LIST_OF(site_binding);
} site_binding_list;

/* A node, and the kernel that is to compute it. */
typedef struct binder_job {
    graph_node *node;
    place place;
    bound_kernel *kernel; /* NULL for llama.cpp */
} binder_job;

typedef struct binder_observer {
    /* Sees every node before anything is computed. */
    void (*on_node)(void *context, const binder_job *job);
    /* Takes over each node that has a kernel, when its inputs are ready, and must compute it. */
    void (*on_call)(void *context, const binder_job *job);
    void *context;
} binder_observer;

/* Between passes, `bindings` and `observer` are the caller's to set. */
struct binder {
    site_binding_list bindings; /* in the order of binder_sort() */
    binder_observer observer;
    bound_kernel_list builtins;

    int threads;
    place_finder places;
    graph_node *previous;
    binder_job deferred;
    ggml_backend_dev_t accelerator; /* BLAS, if there is one */
    ggml_backend_t processor;
    struct ggml_context *memory;
    struct ggml_cgraph *graph;
    team team;
    oa_arena arena;
};

/* Puts a zeroed binder, which must not move afterwards, into the parameters of a context that is about to be made. */
void binder_attach(binder *self, const struct llama_model *model, bool builtins, struct llama_context_params *params);

/* After the context is freed. Takes one that was never attached. */
void binder_release(binder *self);

/* Makes a kernel ready to be bound. Its `op` is NODE_UNBINDABLE if it names none. */
bound_kernel *binder_adopt(binder *self, oa_str name, const conifer_kernel *kernel, oa_arena *arena);

void binder_sort(site_binding_list bindings);

/* For an observer's `on_call`: computes a job with its kernel, or any node as it stands. */
void binder_run(binder *self, const binder_job *job);
void binder_compute(binder *self, graph_node *node);

#endif
