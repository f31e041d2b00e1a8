/*
 * The kernel lab: replaces ops of the resident model with users' C, and compares and times the result.
 *
 * Any thread may call any function. Each fails with OA_ERROR_UNAVAILABLE when no model runs in a worker, unless it says
 * otherwise. Those that run the model take a turn in its queue.
 */
#ifndef ENGINE_LAB_LAB_H
#define ENGINE_LAB_LAB_H

#include "engine/base/sandbox.h"
#include "engine/lab/registry.h"
#include "host_types.h"

#define LAB_TARGET "cpu-c"

typedef struct lab lab;

/* All of these outlive the lab. */
typedef struct lab_options {
    const char *home;
    model *model;
    const char *model_path; /* NULL without a local model */
    registry *registry;     /* which oversees that model */
    sandbox *sandbox;
} lab_options;

lab *lab_open(const lab_options *options);
void lab_close(lab *self); /* takes NULL */

/* One caller's use of the lab. Results live in `arena`. */
typedef struct lab_visit {
    lab *lab;
    cancellation cancel;
    oa_arena *arena;
} lab_visit;

bool lab_read_graph(lab_visit visit, lab_graph *graph, oa_error *error);
bool lab_read_parts(lab_visit visit, lab_parts *parts, oa_error *error);
bool lab_read_ops(lab_visit visit, oa_json_list *ops, oa_error *error);
bool lab_read_stub(lab_visit visit, oa_str op, oa_str *source, oa_error *error);

bool lab_read_mode(lab_visit visit, lab_mode *mode, oa_error *error);
bool lab_set_mode(lab_visit visit, oa_str name, oa_error *error);

/* A source that does not compile is OA_ERROR_INVALID, with the compiler's lines as violations. So is one that faults.
 */
bool lab_register(lab_visit visit, oa_str name, oa_str source, lab_report *report, oa_error *error);

/* Takes effect with the model's next request. Without `components` or `span`, it binds every slot of the kernel's op.
 */
bool lab_bind(lab_visit visit, const host_bind_request *request, oa_error *error);
bool lab_clear(lab_visit visit, oa_error *error);

bool lab_run_parity(lab_visit visit, lab_parity *parity, oa_error *error);

/* `request` may be NULL. */
bool lab_run_bench(lab_visit visit, const host_bench_request *request, lab_bench *bench, oa_error *error);

/* Needs no model. */
bool lab_list_configs(lab_visit visit, oa_str_list *names, oa_error *error);
bool lab_read_config(lab_visit visit, oa_str name, const oa_json **config, oa_error *error);
bool lab_save_config(lab_visit visit, const host_save_config_request *request, oa_error *error);

/* What is wrong with either file is a finding, not a failure. It runs no kernel. */
bool lab_validate(lab_visit visit, const host_validate_request *request, host_validation_report *report,
                  oa_error *error);

/* Registers and binds a saved Config's kernels, if the resident model has the weights that it pins. */
bool lab_adopt_config(lab_visit visit, const lab_config *config, oa_error *error);

#endif
