/* Checking that every reference in a template will have something to stand for. */
#include "engine/workflow/ensemble/ancestry.h"
#include "engine/workflow/ensemble/reader.h"
#include "engine/workflow/ensemble/template.h"

typedef struct checker {
    reader *reader;
    size_t step;
    ancestry_questions reads; /* of other steps' outputs */
} checker;

/* Finding a reference's place means reading the file again, so that waits until a name is known to be wrong. */
static size_t look_up(reader *self, const oa_json *string, const template_piece *piece, const char *kind,
                      ensemble_names names, oa_str name)
{
    size_t index = ensemble_names_find(names, name);
    return index != ENSEMBLE_NONE ? index
                                  : reader_look_up(self, reader_at_part(self, string, piece->text), kind, names, name);
}

/* The form that a step's output fills in, or NULL if it is no input gate. */
static const ensemble_inputs *form_of(const ensemble_step *step)
{
    bool has_form = step->kind == ENSEMBLE_STEP_KIND_GATE && step->gate.kind == ENSEMBLE_GATE_KIND_INPUT;
    return has_form ? &step->gate.inputs : NULL;
}

static void check_step_reference(checker *self, const oa_json *string, const template_piece *piece)
{
    reader *from = self->reader;
    size_t read = look_up(from, string, piece, "step", from->flow->steps.names, piece->name);
    if (read == ENSEMBLE_NONE)
        return;
    const ensemble_inputs *form = form_of(&from->flow->steps.items[read]);
    if (form && piece->fields.ptr)
        look_up(from, string, piece, "field", form->names, piece->fields);
    OA_APPEND(from->arena, &self->reads,
              {.ancestor = read, .step = self->step, .written = string, .text = piece->text});
}

static void check_template(checker *self, const oa_json *string)
{
    reader *from = self->reader;
    oa_str rest = string->string;
    for (template_piece piece; template_next(&rest, &piece);) {
        if (piece.root == TEMPLATE_STEPS)
            check_step_reference(self, string, &piece);
        else if (piece.root == TEMPLATE_INPUTS)
            look_up(from, string, &piece, "input", from->flow->inputs.names, piece.name);
        else if (piece.root == TEMPLATE_CHANNELS)
            look_up(from, string, &piece, "channel", from->flow->channels.names, piece.name);
        else if (piece.root == TEMPLATE_MALFORMED)
            reader_error(from, reader_at_part(from, string, piece.text), "invalid_reference",
                         "%s is none of {{input}}, {{inputs.NAME}}, {{steps.ID}}, {{steps.ID.FIELD}} and "
                         "{{channels.NAME}}; for two plain braces, write {{{{",
                         reader_quote(from, piece.text));
    }
}

/* Every string within `value`, which may be NULL, is a template. */
static void check_templates(checker *self, const oa_json *value)
{
    if (oa_json_is(value, OA_JSON_STRING))
        check_template(self, value);
    oa_json_array array = oa_json_items(value);
    for (size_t i = 0; i < array.count; i++)
        check_templates(self, &array.items[i]);
    oa_json_object object = oa_json_members(value);
    for (size_t i = 0; i < object.count; i++)
        check_templates(self, &object.members[i].value);
}

/* For each step, whether a loop can run it again. */
static const bool *find_repeating_steps(reader *self)
{
    const ensemble *flow = self->flow;
    bool *repeats = OA_NEW_ARRAY(self->arena, bool, flow->steps.count);
    for (size_t i = 0; i < flow->steps.count; i++) {
        const ensemble_step *step = &flow->steps.items[i];
        for (size_t j = 0; step->kind == ENSEMBLE_STEP_KIND_SWITCH && j < step->choice.arms.count; j++)
            repeats[step->choice.arms.items[j].target] |= step->choice.arms.items[j].loops;
    }
    for (size_t i = 0; i < flow->order.count; i++) {
        size_t step = flow->order.items[i];
        for (size_t j = 0; j < flow->steps.items[step].needs.count; j++)
            repeats[step] |= repeats[flow->steps.items[step].needs.items[j]];
    }
    return repeats;
}

/* A step reads the steps that come before it. In a loop, it may also read what later ones gave on the last pass. */
static void check_reads(reader *self, ancestry_questions reads)
{
    const bool *repeats = find_repeating_steps(self);
    ancestry_answer(self->flow, reads);
    for (size_t i = 0; i < reads.count; i++) {
        const ancestry_question *read = &reads.items[i];
        if (!read->holds && !(repeats[read->step] && repeats[read->ancestor]))
            reader_error(self, reader_at_part(self, read->written, read->text), "missing_need",
                         "%s does not run before this step; add it to \"needs\"",
                         reader_quote(self, self->flow->steps.items[read->ancestor].id));
    }
}

/* The declared input that a switch is on, or NULL if it is on anything else. */
static const ensemble_input *input_switched_on(const ensemble *flow, const ensemble_switch *choice)
{
    template_piece piece;
    if (!template_is_lone_reference(choice->on, &piece) || piece.as_json)
        return NULL;
    size_t step = piece.root == TEMPLATE_STEPS ? ensemble_names_find(flow->steps.names, piece.name) : ENSEMBLE_NONE;
    const ensemble_inputs *inputs = piece.root == TEMPLATE_INPUTS ? &flow->inputs : NULL;
    if (step != ENSEMBLE_NONE)
        inputs = form_of(&flow->steps.items[step]);
    if (!inputs)
        return NULL;
    size_t index = ensemble_names_find(inputs->names, step == ENSEMBLE_NONE ? piece.name : piece.fields);
    return index != ENSEMBLE_NONE ? &inputs->items[index] : NULL;
}

static void check_cases_cover_enum(reader *self, const ensemble_switch *choice, const oa_json *cases)
{
    const ensemble_input *input = input_switched_on(self->flow, choice);
    for (size_t i = 0; input && i < input->declared.enum_.count; i++) {
        const oa_json *allowed = input->declared.enum_.items[i];
        oa_str value = allowed->kind == OA_JSON_STRING ? allowed->string : oa_json_text(allowed, self->arena);
        if (!ensemble_switch_choose(choice, value)) {
            reader_warn(self, reader_at(self, cases), "missing_case", "%s has no case, and there is no default",
                        reader_quote(self, value));
            return;
        }
    }
}

void reader_check_references(reader *self)
{
    checker check = {.reader = self};
    for (; check.step < self->flow->steps.count; check.step++) {
        const ensemble_step *step = &self->flow->steps.items[check.step];
        const oa_json *table = &self->step_tables[check.step];
        const oa_json *gate = oa_json_get(table, "gate");
        const oa_json *choice = oa_json_get(table, "switch");
        const oa_json *templates[] = {
            oa_json_get(table, "task"), oa_json_get(table, "text"), oa_json_get(table, "args"),
            oa_json_get(gate, "name"),  oa_json_get(gate, "args"),  oa_json_get(choice, "on"),
        };
        for (size_t i = 0; i < OA_COUNT(templates); i++)
            check_templates(&check, templates[i]);
        if (step->kind == ENSEMBLE_STEP_KIND_SWITCH && !self->tangled)
            check_cases_cover_enum(self, &step->choice, oa_json_get(choice, "cases"));
    }
    if (!self->tangled)
        check_reads(self, check.reads);
}
