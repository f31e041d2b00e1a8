/* libyaml's events to a generic value. */
#include "codegen/load/parsers.h"

#include <stdlib.h>
#include <yaml.h>

/* An alias costs nothing to load, but whoever walks the value pays for each use. */
#define MAX_VALUES_THROUGH_ALIASES 2000000

typedef struct anchored {
    oa_json value;
    size_t weight; /* how many values it holds */
    int height;
} anchored;

typedef struct loader {
    sources *sources;
    const source_file *file;
    oa_str text;
    yaml_parser_t parser;
    yaml_event_t event; /* the one being looked at */
    table anchors;
    table keys;
    size_t weight; /* values so far, each alias counted in full */
    size_t aliased_weight;
    int deepest;
} loader;

typedef struct member_list {
    OA_LIST_OF(oa_json_member);
} member_list;

static bool load_value(loader *l, int depth, oa_json *value);

static position position_of(const loader *l, yaml_mark_t mark)
{
    return (position){.file = l->file, .line = (uint32_t)mark.line + 1, .column = (uint32_t)mark.column + 1};
}

static position here(const loader *l)
{
    return position_of(l, l->event.start_mark);
}

/* A fault in the encoding comes with an offset in place of a mark. */
static yaml_mark_t mark_at_offset(oa_str text, size_t offset)
{
    yaml_mark_t mark = {0};
    for (size_t i = 0; i < offset && i < text.len; i++) {
        mark.line += text.ptr[i] == '\n';
        mark.column = text.ptr[i] == '\n' ? 0 : mark.column + 1;
    }
    return mark;
}

/* libyaml does not name the character, and an editor shows two of these as spaces. */
static const char *hint_for(oa_str text, yaml_mark_t mark)
{
    oa_str line = {0};
    for (size_t i = 0; i <= mark.line && oa_str_split(&text, '\n', &line); i++)
        if (i + 1 >= mark.line && memmem(line.ptr, line.len, "\u00A0", strlen("\u00A0")))
            return "; a no-break space on this line or the one before may be the cause";
    if (oa_str_starts_with(oa_str_skip_bom(line), "```"))
        return "; remove the Markdown fence";
    return mark.column < line.len && line.ptr[mark.column] == '\t' ? "; YAML is indented with spaces, not tabs" : "";
}

/* Broken JSON is tried as YAML, which then finds fault with something else, lines later. */
static const char *hint_as_json(const loader *l)
{
    oa_str start = oa_str_trim(oa_str_skip_bom(l->text));
    bool looks_like_json = oa_str_starts_with(start, "{") || oa_str_starts_with(start, "/");
    oa_error error;
    if (!looks_like_json || oa_json_parse(l->text, l->sources->arena, &error))
        return NULL;
    return oa_str_format(l->sources->arena, "; it is also %s", error.message).ptr;
}

static bool next_event(loader *l)
{
    const yaml_parser_t *parser = &l->parser;
    yaml_event_delete(&l->event);
    if (yaml_parser_parse(&l->parser, &l->event))
        return true;
    yaml_mark_t mark =
        parser->error == YAML_READER_ERROR ? mark_at_offset(l->text, parser->problem_offset) : parser->problem_mark;
    const char *hint = hint_as_json(l);
    if (!hint)
        hint = hint_for(l->text, mark);
    if (parser->context)
        return sources_error_at(l->sources, position_of(l, mark), "%s, %s that starts on line %zu%s", parser->problem,
                                parser->context, parser->context_mark.line + 1, hint);
    return sources_error_at(l->sources, position_of(l, mark), "%s%s", parser->problem, hint);
}

static oa_str scalar_text(const loader *l)
{
    return oa_str_copy(l->sources->arena, (oa_str){(char *)l->event.data.scalar.value, l->event.data.scalar.length});
}

static bool load_scalar(loader *l, oa_json *value)
{
    const char *tag = (const char *)l->event.data.scalar.tag;
    bool is_plain = l->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (tag && tag[0] == '!' && tag[1] != '\0')
        return sources_error_at(l->sources, here(l), "the tag %s has no meaning in a contract",
                                sources_quote(l->sources, oa_cstr(tag)));
    if (tag ? strcmp(tag, YAML_STR_TAG) != 0 && strcmp(tag, "!") != 0 : is_plain)
        *value = parse_yaml_scalar(scalar_text(l), l->sources->arena);
    else
        *value = (oa_json){.kind = OA_JSON_STRING, .string = scalar_text(l)};
    return true;
}

static bool load_alias(loader *l, int depth, oa_json *value)
{
    oa_str name = oa_cstr((const char *)l->event.data.alias.anchor);
    const anchored *found = table_get(&l->anchors, NULL, name);
    if (!found)
        return sources_error_at(l->sources, here(l), "no anchor %s ends before this alias",
                                sources_quote(l->sources, name));
    *value = found->value;
    l->weight += found->weight;
    l->aliased_weight += found->weight;
    if (depth + found->height > l->deepest)
        l->deepest = depth + found->height;
    return l->aliased_weight <= MAX_VALUES_THROUGH_ALIASES ||
           sources_error_at(l->sources, here(l), "aliases expand to more than %d values", MAX_VALUES_THROUGH_ALIASES);
}

static bool load_sequence(loader *l, int depth, oa_json *value)
{
    struct {
        OA_LIST_OF(oa_json);
    } items = {0};
    while (next_event(l)) {
        if (l->event.type == YAML_SEQUENCE_END_EVENT) {
            *value = (oa_json){.kind = OA_JSON_ARRAY, .array = {items.items, items.count}};
            return true;
        }
        position at = here(l);
        oa_json *item = OA_PUSH(l->sources->arena, &items);
        if (!load_value(l, depth + 1, item))
            return false;
        item->origin = sources_mark(l->sources, at);
    }
    return false;
}

/* A key is text however it looks, as the 200 of a response does. */
static bool load_member(loader *l, int depth, oa_json_member *member)
{
    position at = here(l);
    if (l->event.type != YAML_SCALAR_EVENT)
        return sources_error_at(l->sources, at, "a key must be a string");
    member->key = scalar_text(l);
    if (!next_event(l) || !load_value(l, depth + 1, &member->value))
        return false;
    member->value.origin = sources_mark(l->sources, at);
    return true;
}

/* `<<` brings in the members of a mapping, or of several, that the mapping itself lacks. */
static void merge(loader *l, const void *mapping, const oa_json *from, member_list *members)
{
    for (size_t i = 0; i < oa_json_items(from).count; i++)
        merge(l, mapping, &from->array.items[i], members);
    for (size_t i = 0; i < oa_json_members(from).count; i++)
        if (table_add(&l->keys, mapping, from->object.members[i].key, l))
            OA_APPEND(l->sources->arena, members, from->object.members[i]);
}

static bool load_mapping(loader *l, int depth, oa_json *value)
{
    member_list members = {0};
    oa_json *merged = OA_NEW(l->sources->arena, oa_json); /* its address also stands for this mapping in `keys` */
    while (next_event(l)) {
        if (l->event.type == YAML_MAPPING_END_EVENT) {
            merge(l, merged, merged, &members);
            *value = (oa_json){.kind = OA_JSON_OBJECT, .object = {members.items, members.count}};
            return true;
        }
        oa_json_member member = {0};
        if (!load_member(l, depth, &member))
            return false;
        if (!table_add(&l->keys, merged, member.key, l))
            return sources_error(l->sources, &member.value, "the key %s is repeated",
                                 sources_quote(l->sources, member.key));
        if (oa_str_is(member.key, "<<") && oa_json_is(&member.value, OA_JSON_OBJECT | OA_JSON_ARRAY))
            *merged = member.value;
        else
            OA_APPEND(l->sources->arena, &members, member);
    }
    return false;
}

static bool load_by_event(loader *l, int depth, oa_json *value)
{
    switch (l->event.type) {
    case YAML_ALIAS_EVENT:
        return load_alias(l, depth, value);
    case YAML_SEQUENCE_START_EVENT:
        return load_sequence(l, depth, value);
    case YAML_MAPPING_START_EVENT:
        return load_mapping(l, depth, value);
    default:
        return load_scalar(l, value);
    }
}

static oa_str anchor_of(const loader *l)
{
    const yaml_event_t *event = &l->event;
    const yaml_char_t *anchor = event->type == YAML_SCALAR_EVENT           ? event->data.scalar.anchor
                                : event->type == YAML_SEQUENCE_START_EVENT ? event->data.sequence_start.anchor
                                : event->type == YAML_MAPPING_START_EVENT  ? event->data.mapping_start.anchor
                                                                           : NULL;
    return oa_str_copy(l->sources->arena, oa_cstr((const char *)anchor));
}

/* An anchor may be defined again, and then the later one counts. */
static void define_anchor(loader *l, oa_str name, anchored meaning)
{
    table_add(&l->anchors, NULL, name, OA_NEW(l->sources->arena, anchored));
    *(anchored *)table_get(&l->anchors, NULL, name) = meaning;
}

static bool load_value(loader *l, int depth, oa_json *value)
{
    position at = here(l);
    oa_str anchor = anchor_of(l);
    size_t weight_before = l->weight++;
    int deepest_before = l->deepest;
    l->deepest = depth;
    if (depth <= OA_JSON_MAX_DEPTH && !load_by_event(l, depth, value))
        return false;
    if (l->deepest > OA_JSON_MAX_DEPTH)
        return sources_error_at(l->sources, at, "values nest deeper than %d levels", OA_JSON_MAX_DEPTH);
    if (anchor.ptr)
        define_anchor(l, anchor, (anchored){*value, l->weight - weight_before, l->deepest - depth});
    if (deepest_before > l->deepest)
        l->deepest = deepest_before;
    return true;
}

static bool skip_events(loader *l, int count)
{
    while (count-- > 0)
        if (!next_event(l))
            return false;
    return true;
}

static bool load_document(loader *l, oa_json *root)
{
    if (!skip_events(l, 2))
        return false;
    if (l->event.type == YAML_STREAM_END_EVENT)
        return sources_error_at(l->sources, (position){l->file, 1, 1}, "the file is empty");
    if (!next_event(l))
        return false;
    position at = here(l);
    if (!load_value(l, 0, root) || !skip_events(l, 2))
        return false;
    root->origin = sources_mark(l->sources, at);
    return l->event.type == YAML_STREAM_END_EVENT ||
           sources_error_at(l->sources, here(l), "a second document starts here, but a file holds one");
}

const oa_json *parse_yaml(sources *self, const source_file *file, oa_str text)
{
    oa_arena scratch = {0};
    loader l = {.sources = self, .file = file, .text = text, .anchors.arena = &scratch, .keys.arena = &scratch};
    if (!yaml_parser_initialize(&l.parser))
        abort();
    yaml_parser_set_input_string(&l.parser, (const unsigned char *)text.ptr, text.len);

    oa_json *root = OA_NEW(self->arena, oa_json);
    bool loaded = load_document(&l, root);
    yaml_event_delete(&l.event);
    yaml_parser_delete(&l.parser);
    oa_arena_free(&scratch);
    return loaded ? root : NULL;
}
