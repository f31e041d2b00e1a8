/*
 * Templates: text with {{input}}, {{inputs.x}}, {{steps.x}}, {{steps.x.field}} and {{channels.x}} in it.
 *
 * A string value goes in as it is, a list of strings as one to a line, and any other value as JSON. `{{x | json}}`
 * always gives JSON, and `{{{{` gives two braces. What was substituted is never read again.
 */
#ifndef ENGINE_WORKFLOW_ENSEMBLE_TEMPLATE_H
#define ENGINE_WORKFLOW_ENSEMBLE_TEMPLATE_H

#include "engine/workflow/ensemble/ensemble.h"

/* The most that one template, or one step's `args` in all, may render to. More is OA_ERROR_TOO_LARGE. */
#define TEMPLATE_MAX_OUTPUT ((size_t)4 << 20)

/* What references stand for. A NULL value, such as a skipped step's, renders as nothing, and so do its fields. */
typedef struct template_scope {
    const ensemble *ensemble;
    oa_str input;
    const oa_json *inputs;          /* from ensemble_inputs_bind() */
    const oa_json *const *steps;    /* each step's latest output, by index; a string is read as JSON for a field */
    const oa_json *const *channels; /* each channel's value, by index */
} template_scope;

/* Fails with OA_ERROR_INVALID when a value lacks a field that is asked of it. */
bool template_render(oa_str text, const template_scope *scope, oa_arena *arena, oa_str *out, oa_error *error);

/* Renders each string within `args`. One that is a lone `{{x | json}}` becomes the value itself, of whatever type. */
bool template_render_args(const oa_json *args, const template_scope *scope, oa_arena *arena, const oa_json **out,
                          oa_error *error);

typedef enum template_root {
    TEMPLATE_TEXT, /* no reference */
    TEMPLATE_INPUT,
    TEMPLATE_INPUTS,
    TEMPLATE_STEPS,
    TEMPLATE_CHANNELS,
    TEMPLATE_MALFORMED,
} template_root;

/* A run of plain text, or one reference. */
typedef struct template_piece {
    template_root root;
    oa_str text; /* the plain text, or the reference as it is written */
    oa_str name;
    oa_str fields; /* separated by dots; absent when there are none */
    bool as_json;
} template_piece;

/* Cuts the next piece off `rest`. False at the end. */
bool template_next(oa_str *rest, template_piece *piece);

/* Whether `text` is one reference and nothing else. */
bool template_is_lone_reference(oa_str text, template_piece *piece);

#endif
