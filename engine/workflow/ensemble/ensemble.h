/*
 * An Ensemble as a runner needs it: validated, typed, and with its steps linked by index.
 *
 * Everything lives in the arena that it was parsed into and never changes, so any number of threads may read it. To
 * snapshot an Ensemble, keep its `source` and parse that again.
 */
#ifndef ENGINE_WORKFLOW_ENSEMBLE_ENSEMBLE_H
#define ENGINE_WORKFLOW_ENSEMBLE_ENSEMBLE_H

#include "engine/agent/spec.h"
#include "ensemble_types.h"

#define ENSEMBLE_VERSION 1
#define ENSEMBLE_MAX_STEPS 20000

/* In place of an index. */
#define ENSEMBLE_NONE SIZE_MAX

typedef struct ensemble_indexes {
    OA_LIST_OF(size_t);
} ensemble_indexes;

/* Names in sorted order, each with the index of what it names. */
typedef struct ensemble_names {
    OA_LIST_OF(struct ensemble_name);
} ensemble_names;

typedef struct ensemble_input {
    oa_str name;
    ensemble_input_table declared;
} ensemble_input;

typedef struct ensemble_inputs {
    OA_LIST_OF(ensemble_input);
    ensemble_names names;
} ensemble_inputs;

typedef struct ensemble_channel {
    oa_str name;
    ensemble_reducer reduce;
} ensemble_channel;

typedef struct ensemble_task {
    oa_str prompt;                       /* a template */
    const host_agent_spec *inline_agent; /* normalized; when NULL, agents_resolve() takes `agent_name` */
    oa_str agent_name;                   /* absent for the default agent */
    agent_placement placement;           /* the step's own; each part that is set overrides the agent's */
} ensemble_task;

typedef struct ensemble_call {
    oa_str tool;
    const oa_json *args; /* an object, for template_render_args() */
} ensemble_call;

typedef enum ensemble_timing {
    ENSEMBLE_AFTER = 1,      /* `ms` from when the gate is reached */
    ENSEMBLE_EVERY,          /* the same, and again after each cycle if it is the entry gate */
    ENSEMBLE_AT_INSTANT,     /* `ms` since the epoch */
    ENSEMBLE_AT_TIME_OF_DAY, /* the next time that the local clock shows `ms` past midnight */
} ensemble_timing;

typedef struct ensemble_gate {
    ensemble_gate_kind kind;
    ensemble_inputs inputs; /* input; may be empty */
    ensemble_timing timing; /* time */
    int64_t ms;
    oa_str event;        /* event; a template */
    ensemble_call probe; /* value */
    oa_str matches;
} ensemble_gate;

/*
 * One way out of a switch. The target of an arm that leads on has the switch among its `needs`. The target of a loop
 * is an ancestor of the switch, and the edge is in nobody's `needs` or `dependents`.
 */
typedef struct ensemble_arm {
    oa_str when; /* absent for the default, which comes last */
    size_t target;
    bool loops;
} ensemble_arm;

typedef struct ensemble_switch {
    oa_str on; /* a template */
    struct {
        OA_LIST_OF(ensemble_arm);
    } arms;
} ensemble_switch;

typedef struct ensemble_step {
    oa_str id;
    oa_str description;
    ensemble_step_kind kind;
    ensemble_indexes needs;      /* without repeats or cycles */
    ensemble_indexes dependents; /* the steps that need this one, in declaration order */
    size_t rank;                 /* its place in `order` */
    size_t writes;               /* a channel, or ENSEMBLE_NONE */
    int retries;                 /* its own, or else the policy's */
    union {
        ensemble_task task;
        ensemble_call call;
        oa_str text; /* a template */
        ensemble_gate gate;
        ensemble_switch choice;
    };
} ensemble_step;

typedef struct ensemble {
    oa_str source;
    ensemble_header_table header;
    ensemble_inputs inputs;
    agent_approvals approvals; /* the policy's; agent_approvals_combine() it with a task's agent's */
    int64_t max_supersteps;    /* for one cycle; by default 100 more than the number of steps */
    struct {
        OA_LIST_OF(ensemble_channel);
        ensemble_names names;
    } channels;
    struct {
        OA_LIST_OF(ensemble_step); /* in declaration order */
        ensemble_names names;
    } steps;
    ensemble_indexes order; /* topological, and otherwise as declared */
    size_t entry_gate;      /* the perpetual entry gate, which is then the only first step; or ENSEMBLE_NONE */
} ensemble;

/*
 * Fails with OA_ERROR_INVALID, quoting the first fault and its line. It does not ask whether stored agents and tools
 * exist: lint does. `out->source` is `source` itself.
 */
bool ensemble_parse(oa_str source, oa_arena *arena, ensemble *out, oa_error *error);

/* The same for a file that is stored under `name`, which must be the name that it declares. */
bool ensemble_parse_as(oa_str source, oa_str name, oa_arena *arena, ensemble *out, oa_error *error);

/* Whether an Ensemble may have this name: a safe file name that no route has. */
bool ensemble_check_name(oa_str name, oa_error *error);

/* The index that goes with `name`, or ENSEMBLE_NONE: `ensemble_names_find(flow->steps.names, id)`. */
size_t ensemble_names_find(ensemble_names names, oa_str name);

/* The arm for a rendered `on`, which is trimmed and matched exactly, then in any case, then by default; or NULL. */
const ensemble_arm *ensemble_switch_choose(const ensemble_switch *choice, oa_str value);

/* When a time gate that is reached at `now_ms` is due. Both are milliseconds since the epoch. */
int64_t ensemble_gate_due(const ensemble_gate *gate, int64_t now_ms);

/* Whether a value gate's tool result opens it. */
bool ensemble_gate_matches(const ensemble_gate *gate, oa_str result);

/*
 * Checks `given` (an object, or NULL for none) against the declared inputs, and gives an object with each of them,
 * defaults applied. The error lists every violation, at /inputs/NAME.
 */
bool ensemble_inputs_bind(const ensemble_inputs *inputs, const oa_json *given, oa_arena *arena, const oa_json **bound,
                          oa_error *error);

/* The same rules as a JSON Schema. ensemble_input_schema_to_json() fits it to a free-form field. */
ensemble_input_schema ensemble_inputs_describe(const ensemble_inputs *inputs, oa_arena *arena);

#endif
