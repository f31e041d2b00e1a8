/* Builds a generic value from yajl's callbacks. */
#include "json_lint.h"
#include "oa/json.h"

#include <stdlib.h>
#include <yajl/yajl_parse.h>

/* Up to this many members, comparing every pair of keys is quicker than sorting them. */
#define FEW_MEMBERS 16

/* Enough that a small text needs no scratch memory. */
#define FIRST_CHILDREN 64

typedef struct frame {
    size_t first_child;
    oa_str key;
} frame;

typedef struct parser {
    oa_arena *arena;
    oa_arena scratch;
    char *text; /* the arena's copy, which strings point into */
    size_t length;
    /* The finished children of every open container, innermost last. */
    struct {
        OA_LIST_OF(oa_json_member);
    } children;
    frame *frames; /* OA_JSON_MAX_DEPTH of them */
    size_t depth;
    size_t values;
    size_t max_values;
    oa_str key;        /* of the value that comes next */
    const char *fault; /* why a callback stopped the parse */
} parser;

/* Adds a value for the caller to fill in. Passing it in would cost a copy that stalls on its fresh stores. */
static inline oa_json *add_value(parser *p, oa_json_kind kind)
{
    bool fits = p->children.count < p->children.capacity;
    oa_json_member *child = fits ? &p->children.items[p->children.count++] : OA_PUSH(&p->scratch, &p->children);
    *child = (oa_json_member){.key = p->key, .value.kind = kind};
    p->values++;
    return &child->value;
}

static inline bool may_go_on(const parser *p)
{
    return p->values <= p->max_values;
}

static int on_null(void *context)
{
    add_value(context, OA_JSON_NULL);
    return may_go_on(context);
}

static int on_boolean(void *context, int value)
{
    add_value(context, OA_JSON_BOOL)->boolean = value;
    return may_go_on(context);
}

/* The raw callback, since yajl's own integers refuse INT64_MIN and anything larger. */
static int on_number(void *context, const char *text, size_t length)
{
    parser *p = context;
    *add_value(p, OA_JSON_NUMBER) = oa_json_read_number((oa_str){text, length}, p->arena);
    return may_go_on(p);
}

/* A string without escapes stays where it is, with a NUL over its closing quote. yajl holds any other in a buffer. */
static inline oa_str keep_string(parser *p, const unsigned char *text, size_t length)
{
    size_t offset = (uintptr_t)text - (uintptr_t)p->text;
    if (offset >= p->length)
        return oa_str_copy(p->arena, (oa_str){(const char *)text, length});
    p->text[offset + length] = '\0';
    return (oa_str){p->text + offset, length};
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    add_value(context, OA_JSON_STRING)->string = keep_string(context, text, length);
    return may_go_on(context);
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    parser *p = context;
    p->key = keep_string(p, text, length);
    return true;
}

static int on_open(void *context)
{
    parser *p = context;
    if (p->depth == OA_JSON_MAX_DEPTH) {
        p->fault = oa_str_format(&p->scratch, "nesting deeper than %d levels", OA_JSON_MAX_DEPTH).ptr;
        return false;
    }
    p->frames[p->depth++] = (frame){.first_child = p->children.count, .key = p->key};
    return true;
}

/* Pops the innermost container. Its children stay readable until the next value is added. */
static oa_json_member *close_frame(parser *p, size_t *count)
{
    frame closed = p->frames[--p->depth];
    *count = p->children.count - closed.first_child;
    p->children.count = closed.first_child;
    p->key = closed.key;
    return *count > 0 ? p->children.items + closed.first_child : NULL;
}

static int on_close_array(void *context)
{
    parser *p = context;
    size_t count;
    const oa_json_member *children = close_frame(p, &count);
    oa_json *items = oa_arena_alloc(p->arena, count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = children[i].value;
    add_value(p, OA_JSON_ARRAY)->array = (oa_json_array){items, count};
    return may_go_on(p);
}

static int compare_keys(const void *a, const void *b)
{
    return oa_str_compare(((const oa_json_member *)a)->key, ((const oa_json_member *)b)->key);
}

/* May reorder the members. */
static const oa_str *find_repeated_key(oa_json_member *members, size_t count)
{
    bool sorted = count > FEW_MEMBERS;
    if (sorted)
        qsort(members, count, sizeof *members, compare_keys);
    for (size_t i = 1; i < count; i++)
        for (size_t earlier = sorted ? i - 1 : 0; earlier < i; earlier++)
            if (oa_str_equal(members[earlier].key, members[i].key))
                return &members[i].key;
    return NULL;
}

static int on_close_object(void *context)
{
    parser *p = context;
    size_t count;
    oa_json_member *children = close_frame(p, &count);
    const oa_json_member *members = oa_arena_copy(p->arena, children, count * sizeof *members);
    const oa_str *repeated = find_repeated_key(children, count);
    if (repeated) {
        oa_str key = oa_utf8_truncate(*repeated, 100);
        p->fault = oa_str_format(&p->scratch, "the key \"%.*s\" twice in the object that ends", OA_STR_ARG(key)).ptr;
        return false;
    }
    add_value(p, OA_JSON_OBJECT)->object = (oa_json_object){members, count};
    return may_go_on(p);
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_open,
    .yajl_map_key = on_key,
    .yajl_end_map = on_close_object,
    .yajl_start_array = on_open,
    .yajl_end_array = on_close_array,
};

/* yajl says "lexical error: invalid char in json text.\n". */
static const char *yajl_fault(yajl_handle yajl, oa_arena *arena)
{
    unsigned char *message = yajl_get_error(yajl, false, NULL, 0);
    oa_str text = oa_cstr((const char *)message);
    oa_str category;
    oa_str_split(&text, ':', &category);
    text = oa_str_trim(text.ptr ? text : category);
    if (oa_str_ends_with(text, "."))
        text.len--;
    const char *fault = oa_str_copy(arena, text).ptr;
    yajl_free_error(yajl, message);
    return fault;
}

/* What people get wrong when they type JSON, and yajl has no words for. NULL if it is something else. */
static const char *slip_at(oa_str text, size_t at)
{
    oa_str rest = oa_str_slice(text, at, text.len);
    if ((oa_str_starts_with(rest, "}") || oa_str_starts_with(rest, "]")) &&
        oa_str_ends_with(oa_str_trim(oa_str_slice(text, 0, at)), ","))
        return "a comma before the closing bracket";
    static const struct {
        const char *start;
        const char *slip;
    } slips[] = {
        {"```", "a Markdown fence"},
        {"'", "a single quote in place of \""},
        {"\u201C", "a curly quote in place of \""},
        {"\u00A0", "a no-break space"},
    };
    for (size_t i = 0; i < OA_COUNT(slips); i++)
        if (oa_str_starts_with(rest, slips[i].start))
            return slips[i].slip;
    return NULL;
}

/* NULL on success, as oa_json_lint(). */
static const char *run_yajl(parser *p, oa_str text, size_t *at)
{
    p->text = oa_arena_copy(p->arena, text.ptr, text.len);
    p->length = text.len;
    yajl_handle yajl = yajl_alloc(&callbacks, NULL, p);
    yajl_config(yajl, yajl_dont_validate_strings, 1);

    /* The text goes in whole: in pieces, a long string takes quadratic time. */
    bool parsed = yajl_parse(yajl, (const unsigned char *)p->text, text.len) == yajl_status_ok;
    size_t consumed = yajl_get_bytes_consumed(yajl);
    *at = parsed || consumed == 0 ? consumed : consumed - 1;

    /* Without the newlines, an unfinished string after the value goes unnoticed. */
    parsed = parsed && yajl_parse(yajl, (const unsigned char *)"\n\n", 2) == yajl_status_ok &&
             yajl_complete_parse(yajl) == yajl_status_ok;
    const char *fault = NULL;
    if (!parsed)
        fault = p->fault ? p->fault : *at == text.len ? "the text ends too soon" : slip_at(text, *at);
    if (!parsed && !fault)
        fault = yajl_fault(yajl, &p->scratch);
    yajl_free(yajl);
    return fault;
}

static void report(const char *fault, oa_str before, oa_error *error)
{
    size_t lines = 0;
    oa_str line = {0};
    while (oa_str_split(&before, '\n', &line))
        lines++;
    oa_error_set(error, OA_ERROR_INVALID, "not valid JSON: %s at line %zu, column %zu", fault, lines,
                 oa_utf8_count(line) + 1);
}

const oa_json *oa_json_parse(oa_str text, oa_arena *arena, oa_error *error)
{
    return oa_json_parse_up_to(text, SIZE_MAX, arena, error);
}

const oa_json *oa_json_parse_up_to(oa_str text, size_t max_values, oa_arena *arena, oa_error *error)
{
    text = text.ptr ? oa_str_skip_bom(text) : OA_STR("");
    frame frames[OA_JSON_MAX_DEPTH];
    oa_json_member first_children[FIRST_CHILDREN];
    parser p = {.arena = arena,
                .children = {.items = first_children, .capacity = FIRST_CHILDREN},
                .frames = frames,
                .max_values = max_values};
    size_t at;
    const char *fault = oa_json_lint(text, &at);
    if (!fault)
        fault = run_yajl(&p, text, &at);

    const oa_json *root = NULL;
    if (!may_go_on(&p))
        oa_error_set(error, OA_ERROR_TOO_LARGE, "JSON of more than %zu values", max_values);
    else if (fault)
        report(fault, oa_str_slice(text, 0, at), error);
    else
        root = oa_arena_copy(arena, &p.children.items[0].value, sizeof *root);
    oa_arena_free(&p.scratch);
    return root;
}
