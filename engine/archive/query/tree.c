#include "engine/archive/query/tree.h"

#include <stdio.h>

query_predicate query_compare(query_name name, query_op op, oa_str_list values, oa_arena *arena)
{
    search_query_field_ref_ast *ref = OA_NEW(arena, search_query_field_ref_ast);
    *ref = (search_query_field_ref_ast){
        .scope = name.source->unit ? SEARCH_QUERY_FIELD_REF_AST_SCOPE_UNIT : SEARCH_QUERY_FIELD_REF_AST_SCOPE_SESSION,
        .name = oa_cstr(name.field->name),
        .source_name = name.spelling,
        .unit = search_query_exists_predicate_ast_unit_name(name.source->unit),
    };
    return (query_predicate){.which = QUERY_IS(FIELD),
                             .field = {.field = name.spelling, .op = op, .values = values, .field_ref = ref}};
}

const query_field *query_field_of(const search_query_field_predicate_ast *comparison)
{
    const search_query_field_ref_ast *ref = comparison->field_ref;
    return query_field_named(ref->unit.ptr ? query_source_named(ref->unit) : &query_sessions, ref->name);
}

query_predicate query_not(query_predicate child, oa_arena *arena)
{
    return (query_predicate){.which = QUERY_IS(NOT), .not_ = {.child = oa_arena_copy(arena, &child, sizeof child)}};
}

query_predicate query_exists(const query_source *source, query_predicate child, oa_arena *arena)
{
    search_query_exists_predicate_ast exists = {.unit = source->unit, .child = child};
    return (query_predicate){.which = QUERY_IS(EXISTS), .exists = oa_arena_copy(arena, &exists, sizeof exists)};
}

query_predicate query_has_words(query_term term, oa_arena *arena)
{
    oa_str text = oa_str_format(arena, "%.*s%s", OA_STR_ARG(term.text), term.prefix ? "*" : "");
    query_predicate words = {.which = QUERY_IS(FTS), .fts = {.text = text}};
    return term.negated ? query_not(words, arena) : words;
}

query_term query_term_of(oa_str text)
{
    query_term term = {.text = text, .prefix = oa_str_ends_with(text, "*")};
    while (oa_str_ends_with(term.text, "*"))
        term.text.len--;
    return term;
}

query_predicate query_join(search_query_bool_predicate_ast_kind kind, query_predicate_list children)
{
    if (children.count == 1)
        return children.items[0];
    return (query_predicate){.which = QUERY_IS_JUNCTION,
                             .query_bool_predicate_ast = {.kind = kind, .children = children}};
}

static bool names_children(const query_predicate *predicate)
{
    const query_predicate_list *children = &predicate->query_bool_predicate_ast.children;
    switch (predicate->which) {
    case QUERY_IS(LINEAGE):
        return true;
    case QUERY_IS(FIELD): {
        const query_field *field = query_field_of(&predicate->field);
        return field->match == QUERY_MATCH_SESSION || strcmp(field->name, "root") == 0;
    }
    case QUERY_IS(NOT): /* to leave a session out asks for no children, but NOT root:true does */
        return predicate->not_.child->which == QUERY_IS(FIELD) &&
               oa_str_is(predicate->not_.child->field.field_ref->name, "root");
    case QUERY_IS_JUNCTION:
        for (size_t i = 0; i < children->count; i++)
            if (names_children(&children->items[i]))
                return true;
        return false;
    default:
        return false;
    }
}

void query_narrow(query *self, query_predicate condition, oa_arena *arena)
{
    query_predicate_list all = {0};
    const query_predicate *before = self->sessions;
    if (before && before->which == QUERY_IS_JUNCTION && before->query_bool_predicate_ast.kind == QUERY_AND) {
        all = before->query_bool_predicate_ast.children;
        all.capacity = 0; /* the query's tree may share them */
    } else if (before) {
        OA_APPEND(arena, &all, *before);
    }
    OA_APPEND(arena, &all, condition);
    query_predicate joined = query_join(QUERY_AND, all);
    self->sessions = oa_arena_copy(arena, &joined, sizeof joined);
    self->selects_children = self->selects_children || names_children(&condition);
}

search_query_unit_sort_spec_ast query_sort_of(const query_pipeline *units)
{
    if (units->ast.sort)
        return *units->ast.sort;
    if (units->ast.aggregate)
        return (search_query_unit_sort_spec_ast){QUERY_SORT(COUNT), QUERY_DESCENDING};
    return (search_query_unit_sort_spec_ast){QUERY_SORT(TIME), SEARCH_QUERY_UNIT_SORT_SPEC_AST_DIRECTION_ASC};
}

void query_fill_gaps(const oa_type *type, void *object, oa_arena *arena)
{
    for (const oa_field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (oa_field_is_present(field, object))
            continue;
        if (field->null_offset) {
            *(bool *)((char *)object + field->null_offset) = true;
        } else if (field->ref.type->kind == OA_KIND_LIST) {
            void *no_items = oa_arena_alloc(arena, 1);
            memcpy((char *)object + field->offset, &no_items, sizeof no_items);
        }
    }
}

void query_error_set(query_error *error, query_fault fault, oa_str field, const char *format, ...)
{
    char message[sizeof error->cause.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    *error = (query_error){.fault = fault, .field = field};
    oa_error_set(&error->cause, OA_ERROR_INVALID, "%s", message);
}
