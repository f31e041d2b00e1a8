/* The typed inputs of a run or of an input gate. */
#include "engine/workflow/ensemble/inputs.h"

#include "engine/workflow/ensemble/names.h"

/* Each suggestion compares a word with every declared name. */
#define MAX_SUGGESTIONS 10

#define MAX_LISTED_BYTES 200

static const oa_type *const descriptors[] = {
    [ENSEMBLE_INPUT_TYPE_STRING] = &oa_string_descriptor,
    [ENSEMBLE_INPUT_TYPE_INTEGER] = &oa_integer_descriptor,
    [ENSEMBLE_INPUT_TYPE_NUMBER] = &oa_number_descriptor,
    [ENSEMBLE_INPUT_TYPE_BOOLEAN] = &oa_bool_descriptor,
};

static oa_str describe_choices(oa_json_list choices, oa_arena *arena)
{
    oa_buf text = {.arena = arena};
    oa_buf_puts(&text, "must be one of ");
    size_t listed = 0;
    for (; listed < choices.count && text.len < MAX_LISTED_BYTES; listed++) {
        oa_buf_puts(&text, listed > 0 ? ", " : "");
        oa_json_write(&text, choices.items[listed]);
    }
    if (listed < choices.count)
        oa_buf_printf(&text, " and %zu more", choices.count - listed);
    return oa_buf_str(&text);
}

oa_str ensemble_input_fault(const ensemble_input_table *declared, const oa_json *value, oa_arena *arena)
{
    oa_error error;
    if (!oa_validate(descriptors[declared->type], value, arena, &error))
        return error.violations.items[0].message;
    for (size_t i = 0; i < declared->enum_.count; i++)
        if (oa_json_equal(declared->enum_.items[i], value))
            return (oa_str){0};
    return declared->enum_.count > 0 ? describe_choices(declared->enum_, arena) : (oa_str){0};
}

static void refuse(oa_violation_list *violations, oa_str name, oa_str message, oa_arena *arena)
{
    oa_buf pointer = {.arena = arena};
    oa_buf_puts(&pointer, "/inputs");
    if (name.ptr)
        oa_json_pointer_add(&pointer, name);
    OA_APPEND(arena, violations, (oa_violation){.path = oa_buf_str(&pointer), .message = message});
}

static oa_str describe_undeclared(const ensemble_inputs *inputs, oa_str name, bool suggest, oa_arena *arena)
{
    oa_str nearest = suggest ? ensemble_names_nearest(inputs->names, name) : (oa_str){0};
    if (!nearest.ptr)
        return OA_STR("is not a declared input");
    return oa_str_format(arena, "is not a declared input; did you mean \"%.*s\"?", OA_STR_ARG(nearest));
}

/* The given values, by the index of their input. */
static const oa_json **sort_given(const ensemble_inputs *inputs, oa_json_object given, oa_violation_list *violations,
                                  oa_arena *arena)
{
    const oa_json **values = OA_NEW_ARRAY(arena, const oa_json *, inputs->count);
    for (size_t i = 0; i < given.count; i++) {
        oa_str name = given.members[i].key;
        size_t index = ensemble_names_find(inputs->names, name);
        if (index != ENSEMBLE_NONE)
            values[index] = &given.members[i].value;
        else if (violations->count < OA_MAX_VIOLATIONS)
            refuse(violations, name, describe_undeclared(inputs, name, violations->count < MAX_SUGGESTIONS, arena),
                   arena);
    }
    return values;
}

/* An integer that was written as 3.0 reaches templates as 3. */
static oa_json canonical(ensemble_input_type type, const oa_json *value)
{
    if (type == ENSEMBLE_INPUT_TYPE_INTEGER)
        return (oa_json){.kind = OA_JSON_INTEGER, .integer = (int64_t)oa_json_numeric(value)};
    return *value;
}

bool ensemble_inputs_bind(const ensemble_inputs *inputs, const oa_json *given, oa_arena *arena, const oa_json **bound,
                          oa_error *error)
{
    oa_violation_list violations = {0};
    if (given && given->kind != OA_JSON_OBJECT)
        refuse(&violations, (oa_str){0}, OA_STR("must be an object"), arena);
    const oa_json **values = sort_given(inputs, oa_json_members(given), &violations, arena);

    oa_json_member *members = OA_NEW_ARRAY(arena, oa_json_member, inputs->count);
    for (size_t i = 0; i < inputs->count; i++) {
        const ensemble_input *input = &inputs->items[i];
        const oa_json *value = values[i] ? values[i] : input->declared.default_;
        oa_str fault = value ? ensemble_input_fault(&input->declared, value, arena) : OA_STR("is required");
        if (fault.ptr)
            refuse(&violations, input->name, fault, arena);
        else
            members[i] = (oa_json_member){.key = input->name, .value = canonical(input->declared.type, value)};
    }
    if (violations.count > 0) {
        oa_error_set_violations(error, violations);
        return false;
    }
    oa_json object = {.kind = OA_JSON_OBJECT, .object = {members, inputs->count}};
    *bound = oa_arena_copy(arena, &object, sizeof object);
    return true;
}

ensemble_input_schema ensemble_inputs_describe(const ensemble_inputs *inputs, oa_arena *arena)
{
    ensemble_input_schema schema = {0};
    for (size_t i = 0; i < inputs->count; i++) {
        const ensemble_input *input = &inputs->items[i];
        OA_APPEND(arena, &schema.properties.extra, {.key = input->name, .value = input->declared});
        if (!input->declared.default_)
            OA_APPEND(arena, &schema.required, input->name);
    }
    return schema;
}
