/* What the lab's files share. */
#ifndef ENGINE_LAB_INTERNAL_H
#define ENGINE_LAB_INTERNAL_H

#include "engine/lab/lab.h"

struct lab {
    lab_options options;
    pthread_mutex_t lock; /* guards the rest */
    const lab_trace *trace;
    oa_arena arena;
};

bool lab_require_model(lab_visit visit, oa_error *error);

/* The model's graph, which is traced once and lasts as long as the lab. NULL on failure. */
const lab_trace *lab_trace_model(lab_visit visit, oa_error *error);

/* Gives the worker an order, and decodes its result as a `type`. */
bool lab_give_order(lab_visit visit, const lab_order *order, const oa_type *type, void *result, oa_error *error);

bool lab_register_under(lab_visit visit, lab_mode mode, oa_str name, oa_str source, lab_report *report,
                        oa_error *error);

#endif
