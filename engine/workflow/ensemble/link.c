/* Joining steps into a graph: what each needs, where each switch leads, and which step is the entry gate. */
#include "engine/workflow/ensemble/ancestry.h"
#include "engine/workflow/ensemble/reader.h"

static size_t find_step(reader *self, const oa_json *id)
{
    size_t step = reader_look_up(self, reader_at(self, id), "step", self->flow->steps.names, id->string);
    self->tangled |= step == ENSEMBLE_NONE;
    return step;
}

static void link_needs(reader *self, size_t step)
{
    oa_json_array ids = oa_json_items(oa_json_get(&self->step_tables[step], "needs"));
    for (size_t i = 0; i < ids.count; i++) {
        size_t need = ids.items[i].kind == OA_JSON_STRING ? find_step(self, &ids.items[i]) : ENSEMBLE_NONE;
        if (need != ENSEMBLE_NONE)
            OA_APPEND(self->arena, &self->flow->steps.items[step].needs, need);
    }
}

static void drop_repeated_needs(reader *self)
{
    ensemble *flow = self->flow;
    size_t *last_needed_by = OA_NEW_ARRAY(self->arena, size_t, flow->steps.count);
    for (size_t step = 0; step < flow->steps.count; step++) {
        ensemble_indexes *needs = &flow->steps.items[step].needs;
        size_t kept = 0;
        for (size_t i = 0; i < needs->count; i++) {
            if (last_needed_by[needs->items[i]] != step + 1)
                needs->items[kept++] = needs->items[i];
            last_needed_by[needs->items[i]] = step + 1;
        }
        needs->count = kept;
    }
}

/* Adds an arm, and the question of whether it leads back. The switch has room for all of its arms. */
static void add_arm(reader *self, size_t step, oa_str when, const oa_json *id, ancestry_questions *arms)
{
    size_t target = find_step(self, id);
    if (target == step)
        reader_error(self, reader_at(self, id), "invalid_case", "a switch cannot lead to itself");
    if (target == step || target == ENSEMBLE_NONE)
        return;
    ensemble_switch *choice = &self->flow->steps.items[step].choice;
    ensemble_arm *arm = &choice->arms.items[choice->arms.count++];
    *arm = (ensemble_arm){.when = when, .target = target};
    OA_APPEND(self->arena, arms, {.ancestor = target, .step = step, .written = id, .arm = arm});
}

static void link_arms(reader *self, size_t step, ancestry_questions *arms)
{
    const oa_json *table = oa_json_get(&self->step_tables[step], "switch");
    oa_json_object cases = oa_json_members(oa_json_get(table, "cases"));
    self->flow->steps.items[step].choice.arms.items = OA_NEW_ARRAY(self->arena, ensemble_arm, cases.count + 1);
    for (size_t i = 0; i < cases.count; i++) {
        const oa_json_member *member = &cases.members[i];
        if (member->value.kind == OA_JSON_STRING)
            add_arm(self, step, oa_str_trim(member->key), &member->value, arms);
        else
            reader_error(self, reader_at(self, &member->value), "invalid_value", "the case %s must be a step's id",
                         reader_quote(self, member->key));
    }
    const oa_json *otherwise = oa_json_get(table, "default");
    if (oa_json_is(otherwise, OA_JSON_STRING))
        add_arm(self, step, (oa_str){0}, otherwise, arms);
}

/* Gives each step below a switch that names it the need for that switch, unless the switch already follows from it. */
static void lead_arms_down(reader *self, ancestry_questions arms)
{
    ancestry_answer(self->flow, arms);
    for (size_t i = 0; i < arms.count; i++) {
        const ancestry_question *arm = &arms.items[i];
        if (!arm->holds && arm->ancestor > arm->step)
            OA_APPEND(self->arena, &self->flow->steps.items[arm->ancestor].needs, arm->step);
    }
    drop_repeated_needs(self);
    reader_order_steps(self);
}

static bool has_need(const ensemble_step *step, size_t need)
{
    for (size_t i = 0; i < step->needs.count; i++)
        if (step->needs.items[i] == need)
            return true;
    return false;
}

static void find_loops(reader *self, ancestry_questions arms)
{
    ancestry_answer(self->flow, arms);
    for (size_t i = 0; i < arms.count; i++) {
        const ancestry_question *arm = &arms.items[i];
        const ensemble_step *target = &self->flow->steps.items[arm->ancestor];
        arm->arm->loops = arm->holds;
        if (arm->holds || self->tangled || arm->ancestor > arm->step || has_need(target, arm->step))
            continue;
        reader_error(self, reader_at(self, arm->written), "invalid_case",
                     "%s is written above this switch but does not lead to it; to loop, make the switch need it, "
                     "and to go on, make it need the switch",
                     reader_quote(self, target->id));
    }
}

static void link_dependents(reader *self)
{
    ensemble *flow = self->flow;
    for (size_t step = 0; step < flow->steps.count; step++) {
        ensemble_indexes needs = flow->steps.items[step].needs;
        for (size_t i = 0; i < needs.count; i++)
            OA_APPEND(self->arena, &flow->steps.items[needs.items[i]].dependents, step);
    }
}

static void find_entry_gate(reader *self)
{
    ensemble *flow = self->flow;
    for (size_t i = 0; i < flow->steps.count && flow->entry_gate == ENSEMBLE_NONE; i++) {
        const ensemble_step *step = &flow->steps.items[i];
        if (step->needs.count == 0 && step->kind == ENSEMBLE_STEP_KIND_GATE && step->gate.timing == ENSEMBLE_EVERY)
            flow->entry_gate = i;
    }
    for (size_t i = 0; i < flow->steps.count && flow->entry_gate != ENSEMBLE_NONE && !self->tangled; i++)
        if (i != flow->entry_gate && flow->steps.items[i].needs.count == 0)
            reader_error(self, reader_at(self, &self->step_tables[i]), "outside_schedule",
                         "%s schedules the whole run, so this step must need it, or a step that follows it",
                         reader_quote(self, flow->steps.items[flow->entry_gate].id));
}

void reader_link_steps(reader *self)
{
    ancestry_questions arms = {0};
    for (size_t step = 0; step < self->flow->steps.count; step++) {
        link_needs(self, step);
        if (self->flow->steps.items[step].kind == ENSEMBLE_STEP_KIND_SWITCH)
            link_arms(self, step, &arms);
    }
    drop_repeated_needs(self);
    reader_order_steps(self);
    if (arms.count > 0) {
        lead_arms_down(self, arms);
        find_loops(self, arms);
    }
    link_dependents(self);
    find_entry_gate(self);
}
