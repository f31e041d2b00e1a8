/* A tree of path segments, searched best first. */
#include "oa/router.h"

#include "percent.h"

typedef struct endpoint {
    const oa_operation *operation;
    const void *data;
    oa_str_list names; /* of the template's parameters, in order */
} endpoint;

typedef struct oa_router_node {
    oa_str_list literals; /* the text around the parameters: "v{a}.{b}" is "v", "." and "" */
    size_t rank;          /* among siblings, the highest is tried first */
    struct {
        OA_LIST_OF(struct oa_router_node *);
    } children;
    struct {
        OA_LIST_OF(endpoint);
    } endpoints;
} node;

typedef struct search {
    const char *method;
    oa_arena *arena;
    oa_match match;
    oa_str_list allowed;
} search;

/* Appends the segment's literals to `literals` and its parameters to `names`. */
static bool parse_segment(oa_arena *arena, oa_str segment, oa_str_list *literals, oa_str_list *names)
{
    oa_str piece;
    oa_str_split(&segment, '{', &piece);
    OA_APPEND(arena, literals, oa_percent_decode(piece, false, arena));
    while (oa_str_split(&segment, '{', &piece)) {
        oa_str name;
        if (!oa_str_split(&piece, '}', &name) || !piece.ptr || name.len == 0)
            return false;
        OA_APPEND(arena, names, name);
        OA_APPEND(arena, literals, oa_percent_decode(piece, false, arena));
    }
    return true;
}

static size_t rank_of(oa_str_list literals)
{
    size_t text = 0;
    for (size_t i = 0; i < literals.count; i++)
        text += literals.items[i].len;
    return literals.count == 1 ? SIZE_MAX : text;
}

static bool same_literals(oa_str_list a, oa_str_list b)
{
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (!oa_str_equal(a.items[i], b.items[i]))
            return false;
    return a.count == b.count;
}

static node *child_for(oa_arena *arena, node *parent, oa_str_list literals)
{
    for (size_t i = 0; i < parent->children.count; i++)
        if (same_literals(parent->children.items[i]->literals, literals))
            return parent->children.items[i];

    node *child = OA_NEW(arena, node);
    *child = (node){.literals = literals, .rank = rank_of(literals)};
    node **place = OA_PUSH(arena, &parent->children);
    for (; place > parent->children.items && place[-1]->rank < child->rank; place--)
        *place = place[-1];
    return *place = child;
}

static const endpoint *endpoint_for(const node *at, const char *method)
{
    for (size_t i = 0; i < at->endpoints.count; i++)
        if (strcmp(at->endpoints.items[i].operation->method, method) == 0)
            return &at->endpoints.items[i];
    return NULL;
}

bool oa_router_add(oa_router *router, const char *prefix, const oa_operation *operation, const void *data,
                   oa_error *error)
{
    oa_arena *arena = router->arena;
    oa_str base = oa_cstr(prefix ? prefix : "");
    base.len -= oa_str_ends_with(base, "/");
    oa_str path = oa_str_format(arena, "%.*s%s", OA_STR_ARG(base), operation->path);
    if (!router->root)
        router->root = OA_NEW(arena, node);

    node *at = router->root;
    endpoint added = {.operation = operation, .data = data};
    for (oa_str rest = path, segment; oa_str_split(&rest, '/', &segment);) {
        oa_str_list literals = {0};
        if (path.ptr[0] != '/' || !parse_segment(arena, segment, &literals, &added.names))
            return oa_fail(error, OA_ERROR_INVALID, "%s has the malformed path %s", operation->id, path.ptr);
        at = child_for(arena, at, literals);
    }

    const endpoint *rival = endpoint_for(at, operation->method);
    if (rival)
        return oa_fail(error, OA_ERROR_CONFLICT, "%s and %s both take %s %s", rival->operation->id, operation->id,
                       operation->method, path.ptr);
    OA_APPEND(arena, &at->endpoints, added);
    return true;
}

static bool has_at(oa_str text, size_t at, oa_str part)
{
    return oa_str_equal(oa_str_slice(text, at, at + part.len), part);
}

/* Works from the right, so that "{name}.{type}" cuts "a.b.c" at its last dot. */
static bool fill_parameters(oa_str_list literals, oa_str segment, oa_path_value *values)
{
    oa_str first = literals.items[0];
    oa_str last = literals.items[literals.count - 1];
    if (segment.len <= first.len + last.len || !has_at(segment, 0, first) ||
        !has_at(segment, segment.len - last.len, last))
        return false;

    oa_str rest = oa_str_slice(segment, first.len, segment.len - last.len);
    for (size_t i = literals.count - 2; i > 0; i--) {
        oa_str between = literals.items[i];
        size_t at = rest.len > between.len ? rest.len - between.len - 1 : 0;
        while (at > 0 && !has_at(rest, at, between))
            at--;
        if (at == 0)
            return false;
        values[i].value = oa_str_slice(rest, at + between.len, rest.len);
        rest.len = at;
    }
    values[0].value = rest;
    return true;
}

static bool enter(search *s, const node *child, oa_str segment)
{
    if (child->literals.count < 2)
        return oa_str_equal(child->literals.items[0], segment);
    oa_path_value_list *values = &s->match.values;
    size_t first = values->count;
    for (size_t i = 1; i < child->literals.count; i++)
        OA_APPEND(s->arena, values, (oa_path_value){0});
    return fill_parameters(child->literals, segment, &values->items[first]);
}

static void allow(search *s, const char *method)
{
    if (!oa_str_list_contains(s->allowed, oa_cstr(method)))
        OA_APPEND(s->arena, &s->allowed, oa_cstr(method));
    if (strcmp(method, "GET") == 0)
        allow(s, "HEAD");
}

static void accept_endpoint(search *s, const endpoint *found)
{
    s->match.operation = found->operation;
    s->match.data = found->data;
    for (size_t i = 0; i < s->match.values.count; i++) {
        oa_path_value *value = &s->match.values.items[i];
        *value = (oa_path_value){found->names.items[i], oa_str_copy(s->arena, value->value)};
    }
}

/* These two return whether the search is over. */
static bool arrive(search *s, const node *at)
{
    const endpoint *found = endpoint_for(at, s->method);
    if (!found && strcmp(s->method, "HEAD") == 0)
        found = endpoint_for(at, "GET");
    if (found) {
        accept_endpoint(s, found);
        return true;
    }
    for (size_t i = 0; i < at->endpoints.count; i++) {
        allow(s, at->endpoints.items[i].operation->method);
        if (!s->match.data)
            s->match.data = at->endpoints.items[i].data;
    }
    return at->endpoints.count > 0 && s->match.values.count == 0;
}

static bool descend(search *s, const node *at, oa_str rest)
{
    oa_str segment;
    if (!oa_str_split(&rest, '/', &segment))
        return arrive(s, at);
    if (memchr(segment.ptr, '%', segment.len))
        segment = oa_percent_decode(segment, false, s->arena);

    size_t values_so_far = s->match.values.count;
    for (size_t i = 0; i < at->children.count; i++) {
        if (enter(s, at->children.items[i], segment) && descend(s, at->children.items[i], rest))
            return true;
        s->match.values.count = values_so_far;
    }
    return false;
}

static oa_str join_methods(oa_str_list methods, oa_arena *arena)
{
    oa_buf joined = {.arena = arena};
    for (size_t i = 0; i < methods.count; i++) {
        oa_buf_puts(&joined, i > 0 ? ", " : "");
        oa_buf_add(&joined, methods.items[i]);
    }
    return oa_buf_str(&joined);
}

oa_match oa_router_match(const oa_router *router, const char *method, oa_str path, oa_arena *arena)
{
    if (!oa_percent_is_valid(path))
        return (oa_match){.status = 400};
    search s = {.method = method, .arena = arena, .match = {.status = 200}};
    if (router->root)
        descend(&s, router->root, path);
    if (s.match.operation)
        return s.match;
    if (s.allowed.count == 0)
        return (oa_match){.status = 404};
    return (oa_match){.status = 405, .data = s.match.data, .allow = join_methods(s.allowed, arena)};
}
