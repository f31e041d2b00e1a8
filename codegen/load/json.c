/* Finds the positions of a parsed JSON value by walking it and its text in step. */
#include "codegen/load/parsers.h"

typedef struct cursor {
    sources *sources;
    const char *next;
    const char *end;
    position here;
} cursor;

static void advance(cursor *c)
{
    if (*c->next == '\n') {
        c->here.line++;
        c->here.column = 1;
    } else if ((*c->next & 0xC0) != 0x80) {
        c->here.column++;
    }
    c->next++;
}

static void skip_while(cursor *c, const char *bytes, bool among)
{
    while (c->next < c->end && (strchr(bytes, *c->next) != NULL) == among)
        advance(c);
}

/* The text is known to be valid, so punctuation tells nothing that the value does not. */
static position next_token(cursor *c)
{
    skip_while(c, " \t\r\n,:]}", true);
    return c->here;
}

static void skip_string(cursor *c)
{
    for (advance(c); *c->next != '"'; advance(c))
        if (*c->next == '\\')
            advance(c);
    advance(c);
}

static void place(cursor *c, oa_json *value, position at)
{
    value->origin = sources_mark(c->sources, at);
    next_token(c);
    if (value->kind == OA_JSON_STRING)
        skip_string(c);
    else if (oa_json_is(value, OA_JSON_ARRAY | OA_JSON_OBJECT))
        advance(c);
    else
        skip_while(c, " \t\r\n,]}", false);

    for (size_t i = 0; i < oa_json_items(value).count; i++)
        place(c, (oa_json *)&value->array.items[i], next_token(c));
    for (size_t i = 0; i < oa_json_members(value).count; i++) {
        position key = next_token(c);
        skip_string(c);
        place(c, (oa_json *)&value->object.members[i].value, key);
    }
}

const oa_json *parse_json(sources *self, const source_file *file, oa_str text)
{
    oa_error error;
    oa_json *root = (oa_json *)oa_json_parse(text, self->arena, &error);
    if (!root)
        return NULL;
    text = oa_str_skip_bom(text);
    cursor c = {.sources = self, .next = text.ptr, .end = text.ptr + text.len, .here = {file, 1, 1}};
    place(&c, root, next_token(&c));
    return root;
}
