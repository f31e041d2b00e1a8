/* Reading a gate, and the typed inputs that an input gate shares with a run. */
#include "engine/base/timestamp.h"
#include "engine/workflow/ensemble/inputs.h"
#include "engine/workflow/ensemble/reader.h"

#include <time.h>

static void check_input_values(reader *self, const ensemble_input_table *input)
{
    ensemble_input_table any_of_type = {.type = input->type};
    for (size_t i = 0; i < input->enum_.count; i++) {
        oa_str fault = ensemble_input_fault(&any_of_type, input->enum_.items[i], self->arena);
        if (fault.ptr)
            reader_error(self, reader_at(self, input->enum_.items[i]), "invalid_value", "each of \"enum\" %s",
                         fault.ptr);
    }
    oa_str fault = input->default_ ? ensemble_input_fault(input, input->default_, self->arena) : (oa_str){0};
    if (fault.ptr)
        reader_error(self, reader_at(self, input->default_), "invalid_value", "\"default\" %s", fault.ptr);
}

void reader_read_inputs(reader *self, const oa_json *tables, ensemble_inputs *inputs)
{
    oa_json_object object = oa_json_members(tables);
    for (size_t i = 0; i < object.count; i++) {
        const oa_json_member *member = &object.members[i];
        ensemble_input input = {.name = member->key};
        reader_check_name(self, reader_at_key(self, &member->value), member->key);
        reader_bind(self, &ensemble_input_table_descriptor, &member->value, "an input", &input.declared);
        if (input.declared.type)
            check_input_values(self, &input.declared);
        OA_APPEND(self->arena, inputs, input);
        OA_APPEND(self->arena, &inputs->names, {.name = member->key, .index = i});
    }
    ensemble_names_sort(&inputs->names);
}

/* 09:00 or 09:00:30. */
static bool read_time_of_day(const char *text, int64_t *ms)
{
    struct tm time = {0};
    const char *rest = strptime(text, "%H:%M", &time);
    if (rest && *rest)
        rest = strptime(rest, ":%S", &time);
    *ms = ((time.tm_hour * INT64_C(60) + time.tm_min) * 60 + time.tm_sec) * 1000;
    return rest && !*rest;
}

static bool read_timing(reader *self, oa_str text, ensemble_gate *gate, oa_error *error)
{
    if (gate->timing == ENSEMBLE_AT_INSTANT) {
        if (memchr(text.ptr, '-', text.len))
            return timestamp_parse(text, &gate->ms, error);
        gate->timing = ENSEMBLE_AT_TIME_OF_DAY;
        return read_time_of_day(oa_str_copy(self->arena, text).ptr, &gate->ms) ||
               oa_fail(error, OA_ERROR_INVALID,
                       "write a time of day such as 09:00, or an instant such as 2026-03-01T09:00:00Z");
    }
    if (!duration_parse(text, &gate->ms, error))
        return false;
    return gate->ms > 0 || gate->timing == ENSEMBLE_AFTER ||
           oa_fail(error, OA_ERROR_INVALID, "a period must be longer than zero");
}

static void read_time_gate(reader *self, const oa_json *table, ensemble_gate *gate)
{
    static const char *const keys[] = {
        [ENSEMBLE_AFTER] = "after", [ENSEMBLE_EVERY] = "every", [ENSEMBLE_AT_INSTANT] = "at"};
    const char *found = NULL;
    for (ensemble_timing timing = ENSEMBLE_AFTER; timing <= ENSEMBLE_AT_INSTANT; timing++) {
        const oa_json *value = oa_json_get(table, keys[timing]);
        if (value && found) {
            reader_error(self, reader_at_key(self, value), "conflicting_keys",
                         "a time gate has either \"%s\" or \"%s\"", found, keys[timing]);
        } else if (value) {
            found = keys[timing];
            gate->timing = timing;
            oa_error error;
            if (value->kind == OA_JSON_STRING && !read_timing(self, value->string, gate, &error))
                reader_error(self, reader_at(self, value), "invalid_value", "\"%s\": %s", found, error.message);
        }
    }
}

static void read_value_gate(reader *self, const oa_json *json, const ensemble_gate_table *table, ensemble_gate *gate)
{
    static const oa_json no_args = {.kind = OA_JSON_OBJECT};
    gate->probe = (ensemble_call){.tool = table->tool, .args = table->args ? table->args : &no_args};
    gate->matches = table->matches;
    oa_pattern pattern = {.source = table->matches};
    oa_error error;
    if (table->matches.ptr && !oa_pattern_compile(&pattern, &error))
        reader_error(self, reader_at(self, oa_json_get(json, "matches")), "invalid_value",
                     "\"matches\" is not a regular expression: %s", error.message);
    oa_pattern_release(&pattern);
}

/* What a gate of this kind lacks, or NULL. */
static const char *missing_keys(const oa_json *table, const ensemble_gate *gate)
{
    if (gate->kind == ENSEMBLE_GATE_KIND_TIME && !gate->timing)
        return "one of \"after\", \"at\" and \"every\"";
    if (gate->kind == ENSEMBLE_GATE_KIND_EVENT && !oa_json_get(table, "name"))
        return "the key \"name\"";
    if (gate->kind == ENSEMBLE_GATE_KIND_VALUE && !(oa_json_get(table, "tool") && oa_json_get(table, "matches")))
        return "the keys \"tool\" and \"matches\"";
    return NULL;
}

static void refuse_misplaced_keys(reader *self, const oa_json *table, ensemble_gate_kind kind)
{
    if (kind != ENSEMBLE_GATE_KIND_INPUT)
        reader_refuse_keys(self, table, (const char *[]){"inputs", NULL}, "an input gate");
    if (kind != ENSEMBLE_GATE_KIND_TIME)
        reader_refuse_keys(self, table, (const char *[]){"after", "at", "every", NULL}, "a time gate");
    if (kind != ENSEMBLE_GATE_KIND_EVENT)
        reader_refuse_keys(self, table, (const char *[]){"name", NULL}, "an event gate");
    if (kind != ENSEMBLE_GATE_KIND_VALUE)
        reader_refuse_keys(self, table, (const char *[]){"tool", "args", "matches", NULL}, "a value gate");
}

void reader_read_gate(reader *self, const oa_json *table, ensemble_gate *gate)
{
    ensemble_gate_table bound = {0};
    bool keys_are_right = reader_bind(self, &ensemble_gate_table_descriptor, table, "a gate", &bound);
    if (!bound.kind)
        return;
    *gate = (ensemble_gate){.kind = bound.kind, .event = bound.name};
    refuse_misplaced_keys(self, table, gate->kind);
    if (gate->kind == ENSEMBLE_GATE_KIND_INPUT)
        reader_read_inputs(self, bound.inputs, &gate->inputs);
    else if (gate->kind == ENSEMBLE_GATE_KIND_TIME)
        read_time_gate(self, table, gate);
    else if (gate->kind == ENSEMBLE_GATE_KIND_VALUE)
        read_value_gate(self, table, &bound, gate);

    const char *missing = missing_keys(table, gate);
    if (missing && keys_are_right)
        reader_error(self, reader_at(self, table), "missing_key", "a gate of the kind \"%s\" needs %s",
                     ensemble_gate_kind_name(gate->kind).ptr, missing);
}
