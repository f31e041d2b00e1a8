/* A verified question is a query that its surface wrote, narrowed by parameters. */
#include "engine/observe/inquiry.h"

static const surface_question *find_question(inquiry *self, oa_str name)
{
    for (size_t i = 0; i < self->surface->question_count; i++)
        if (oa_str_is(name, self->surface->questions[i].name))
            return &self->surface->questions[i];
    inquiry_fail_unknown(self, OBSERVE_CODE_UNKNOWN_QUESTION, "question", name,
                         surface_question_names(self->surface, self->arena));
    return NULL;
}

static bool check_names(inquiry *self, const surface_question *question, const oa_json *params)
{
    oa_str_list known = surface_parameter_names(question, self->arena);
    oa_json_object given = oa_json_members(params);
    for (size_t i = 0; i < given.count; i++)
        if (!oa_str_list_contains(known, given.members[i].key))
            return inquiry_fail_unknown(self, OBSERVE_CODE_INVALID_FILTER, "parameter", given.members[i].key, known);
    return true;
}

static void add_filter(inquiry *self, observe_filter filter)
{
    if (self->query.filters) {
        observe_filter both = {0};
        OA_APPEND(self->arena, &both.and_, *self->query.filters);
        OA_APPEND(self->arena, &both.and_, filter);
        filter = both;
    }
    self->query.filters = oa_arena_copy(self->arena, &filter, sizeof filter);
}

static bool apply_match(inquiry *self, const surface_parameter *parameter, const oa_json *value)
{
    if (!oa_json_is(value, OA_JSON_STRING))
        return inquiry_fail(self, OBSERVE_CODE_INVALID_FILTER, "the parameter %s must be a string", parameter->name);
    observe_filter any = {0};
    for (size_t i = 0; i < OA_COUNT(parameter->fields) && parameter->fields[i]; i++)
        OA_APPEND(self->arena, &any.or_,
                  {.field = oa_cstr(parameter->fields[i]), .op = OBSERVE_OPERATOR_EQ, .value = value});
    add_filter(self, any.or_.count == 1 ? any.or_.items[0] : any);
    if (parameter->names_source)
        OA_APPEND(self->arena, &self->sources, value->string);
    return true;
}

static observe_time_range *range_of(inquiry *self)
{
    if (!self->query.time_range)
        self->query.time_range = OA_NEW(self->arena, observe_time_range);
    return self->query.time_range;
}

static bool apply(inquiry *self, const surface_parameter *parameter, const oa_json *value)
{
    switch (parameter->role) {
    case SURFACE_SINCE:
        range_of(self)->since = value;
        return true;
    case SURFACE_UNTIL:
        range_of(self)->until = value;
        return true;
    case SURFACE_LIMIT:
        if (!oa_json_is(value, OA_JSON_INTEGER) || value->integer < 1)
            return inquiry_fail(self, OBSERVE_CODE_INVALID_FILTER, "the parameter %s must be an integer from 1 up",
                                parameter->name);
        self->query.limit = oa_some_int(value->integer);
        return true;
    default:
        return apply_match(self, parameter, value);
    }
}

bool inquiry_pose(inquiry *self, oa_str name, const oa_json *params)
{
    const surface_question *question = find_question(self, name);
    if (!question || !check_names(self, question, params))
        return false;
    oa_error error;
    if (!observe_query_decode(oa_cstr(question->query), self->arena, &self->query, &error))
        return inquiry_fail(self, OBSERVE_CODE_INTERNAL, "the query of %s: %s", question->name, error.message);
    for (size_t i = 0; i < question->parameter_count; i++) {
        const surface_parameter *parameter = &question->parameters[i];
        const oa_json *value = oa_json_get(params, parameter->name);
        bool given = value && value->kind != OA_JSON_NULL;
        if (!given && parameter->required)
            return inquiry_fail(self, OBSERVE_CODE_INVALID_FILTER, "%s needs the parameter %s", question->name,
                                parameter->name);
        if (given && !apply(self, parameter, value))
            return false;
    }
    return true;
}
