#include "codegen/diff/differ.h"
#include "codegen/model/wire.h"

#include <ctype.h>

spot diff_within(spot outer, const oa_json *at, const char *format, ...)
{
    oa_buf place = {.arena = outer.differ->arena};
    oa_buf_puts(&place, outer.place);
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&place, format, arguments);
    va_end(arguments);
    return (spot){outer.differ, outer.side, oa_buf_str(&place).ptr, at ? at : outer.at};
}

/* A schema that serves both sides changes once, as badly as it does on the worse one. */
void diff_report(spot here, impact found, const char *format, ...)
{
    differ *d = here.differ;
    oa_buf message = {.arena = d->arena};
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&message, format, arguments);
    va_end(arguments);

    change next = {found, here.side, here.place, oa_buf_str(&message).ptr, here.at};
    oa_str text = oa_str_format(d->arena, "%s\n%s", next.place, next.message);
    change *known = table_get(&d->changes_by_text, NULL, text);
    if (!known) {
        OA_APPEND(d->arena, &d->changes, oa_arena_copy(d->arena, &next, sizeof next));
        table_add(&d->changes_by_text, NULL, text, d->changes.items[d->changes.count - 1]);
    } else if (found > known->impact) {
        *known = next;
    } else if (found == known->impact) {
        known->sides |= here.side;
    }
}

impact diff_narrowing(spot here)
{
    return here.side == SIDE_REQUEST ? IMPACT_BREAKING : IMPACT_ADDITIVE;
}

impact diff_widening(spot here)
{
    return here.side == SIDE_REQUEST ? IMPACT_ADDITIVE : IMPACT_BREAKING;
}

impact diff_new_choice(spot here)
{
    return here.side == SIDE_REQUEST ? IMPACT_ADDITIVE : IMPACT_WARNING;
}

const char *diff_word(const differ *d, oa_str text)
{
    bool is_plain = text.len > 0;
    for (size_t i = 0; i < text.len; i++)
        is_plain &= isascii(text.ptr[i]) && isgraph(text.ptr[i]);
    return is_plain ? oa_str_copy(d->arena, text).ptr : sources_quote(d->sources, text);
}

const char *diff_value(const differ *d, const oa_json *value)
{
    oa_str whole = oa_json_text(value, d->arena);
    oa_str start = oa_utf8_truncate(whole, 100);
    return oa_str_format(d->arena, "%.*s%s", OA_STR_ARG(start), start.len < whole.len ? "..." : "").ptr;
}

void diff_extensions(spot here, const oa_json *before, const oa_json *after)
{
    const oa_json *both[] = {after, before};
    for (size_t v = 0; v < OA_COUNT(both); v++) {
        for (size_t i = 0; i < oa_json_members(both[v]).count; i++) {
            const oa_json_member *own = &both[v]->object.members[i];
            const oa_json *other = oa_json_find(both[!v], own->key);
            if (!oa_str_starts_with(own->key, "x-") || oa_str_is(own->key, WIRE_BUNDLE_KEY))
                continue;
            here.at = &own->value;
            const char *name = diff_word(here.differ, own->key);
            if (!other)
                diff_report(here, v ? IMPACT_WARNING : IMPACT_ADDITIVE, "%s is %s", name, v ? "gone" : "new");
            else if (!wire_equal(&own->value, other, here.differ->arena))
                diff_report(here, IMPACT_WARNING, "%s has changed", name);
        }
    }
}

static void drain(differ *d)
{
    for (size_t i = 0; i < d->queue.count; i++)
        diff_types(d->queue.items[i]);
    d->queue.count = 0;
}

unsigned *diff_sides_of(differ *d, const oa_json *schema)
{
    if (!table_get(&d->sides_by_schema, schema, (oa_str){0}))
        table_add(&d->sides_by_schema, schema, (oa_str){0}, OA_NEW(d->arena, unsigned));
    return table_get(&d->sides_by_schema, schema, (oa_str){0});
}

/* The heir of a schema with a discriminator travels wherever that one does. */
static unsigned sides_of_bases(differ *d, const api_type *heir)
{
    unsigned sides = 0;
    for (size_t i = 0; i < heir->parts.count; i++)
        if (oa_json_get(heir->parts.items[i].schema, "discriminator"))
            sides |= *diff_sides_of(d, heir->parts.items[i].schema);
    return sides;
}

/* Compares the named schemas that nothing has reached, on `sides`, or if that is 0 on those of their bases. */
static void diff_unreached(differ *d, unsigned sides)
{
    for (size_t i = 0; i < d->before->schemas.count; i++) {
        const api_schema *before = &d->before->schemas.items[i];
        const api_schema *after = api_find_schema(d->after, before->name);
        if (!after || *diff_sides_of(d, api_type_of(before->ref)->schema))
            continue;
        unsigned own = sides ? sides : sides_of_bases(d, api_type_of(before->ref));
        for (unsigned one = SIDE_REQUEST; one <= SIDE_REPLY; one++)
            if (own & one)
                diff_refs((spot){d, one, diff_word(d, before->name), after->schema}, before->ref, after->ref);
    }
    drain(d);
}

static void diff_schema_names(differ *d)
{
    for (size_t i = 0; i < d->before->schemas.count; i++) {
        const api_schema *before = &d->before->schemas.items[i];
        if (!api_find_schema(d->after, before->name))
            diff_report((spot){d, 0, diff_word(d, before->name), before->schema}, IMPACT_RENAMING,
                        "no schema has this name now");
    }
    for (size_t i = 0; i < d->after->schemas.count; i++) {
        const api_schema *after = &d->after->schemas.items[i];
        if (!api_find_schema(d->before, after->name))
            diff_report((spot){d, 0, diff_word(d, after->name), after->schema}, IMPACT_ADDITIVE, "the schema is new");
    }
}

static void diff_head(differ *d)
{
    const oa_json *before = oa_json_get(d->before->root, "servers");
    const oa_json *after = oa_json_get(d->after->root, "servers");
    spot here = {d, 0, "the contract", after ? after : before};
    if (!wire_equal(before, after, d->arena))
        diff_report(here, IMPACT_WARNING, "the servers have changed");
    diff_extensions(here, d->before->root, d->after->root);
}

change_list diff_contracts(const api *before, const api *after)
{
    oa_arena *arena = after->arena;
    table empty = {.arena = arena};
    differ d = {arena,           after->sources,          before, after, .changes_by_text = empty,
                .queued = empty, .sides_by_schema = empty};
    diff_operations(&d);
    drain(&d);
    diff_unreached(&d, 0);
    /* No operation says which way the rest travel, so they must hold on both sides. */
    diff_unreached(&d, SIDE_REQUEST | SIDE_REPLY);
    diff_schema_names(&d);
    diff_head(&d);

    change_list sorted = {0};
    for (int level = IMPACT_BREAKING; level >= IMPACT_ADDITIVE; level--)
        for (size_t i = 0; i < d.changes.count; i++)
            if ((int)d.changes.items[i]->impact == level)
                OA_APPEND(arena, &sorted, d.changes.items[i]);
    return sorted;
}

const char *diff_describe(const change *found, oa_arena *arena)
{
    static const char *const sides[] = {"", ", in requests", ", in replies", ", in requests and replies"};
    static const char *const warnings[] = {
        [IMPACT_ADDITIVE] = "",
        [IMPACT_WARNING] = " (warning: a strict client may not expect this)",
        [IMPACT_RENAMING] = " (warning: generated code loses a name)",
        [IMPACT_BREAKING] = "",
    };
    return oa_str_format(arena, "%s: %s%s: %s%s", found->impact == IMPACT_BREAKING ? "breaking" : "additive",
                         found->place, sides[found->sides], found->message, warnings[found->impact])
        .ptr;
}
