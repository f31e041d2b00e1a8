/* Keywords with no direction between two of their values, so that a change from one to another counts as breaking. */
#include "codegen/diff/differ.h"
#include "codegen/model/wire.h"

#define OPAQUE_KEYWORDS "format pattern not contentEncoding contentMediaType contentSchema " API_UNENFORCED_CHECKS

typedef struct member_list {
    OA_LIST_OF(oa_json_member);
} member_list;

/* The formats that say only what a client must assume anyway are as good as none. */
static member_list opaque_keywords_of(const api_type *type, oa_arena *arena)
{
    member_list found = {0};
    for (size_t i = 0; i < type->parts.count; i++) {
        oa_json_object own = oa_json_members(type->parts.items[i].schema);
        for (const oa_json_member *keyword = own.members; keyword < own.members + own.count; keyword++) {
            bool is_idle = oa_str_is(keyword->key, "format") &&
                           is_one_of_words(oa_json_string(&keyword->value), "int64 double password");
            if (!is_idle && is_one_of_words(keyword->key, OPAQUE_KEYWORDS))
                OA_APPEND(arena, &found, *keyword);
        }
    }
    return found;
}

/* The value of the first keyword called `key` in `own` that has no equal in `others`, or NULL. */
static const oa_json *unmatched(const differ *d, oa_str key, member_list own, member_list others)
{
    for (size_t i = 0; i < own.count; i++) {
        if (!oa_str_equal(own.items[i].key, key))
            continue;
        oa_json wire = wire_of_keyword(d->sources, own.items[i]);
        bool is_matched = false;
        for (size_t j = 0; j < others.count && !is_matched; j++) {
            oa_json other = wire_of_keyword(d->sources, others.items[j]);
            is_matched = oa_json_equal(&wire, &other);
        }
        if (!is_matched)
            return &own.items[i].value;
    }
    return NULL;
}

static void report_opaque(spot here, const char *keyword, const oa_json *before, const oa_json *after)
{
    const differ *d = here.differ;
    if (oa_json_is(before, OA_JSON_STRING) || oa_json_is(after, OA_JSON_STRING)) {
        diff_report_rule(here, oa_str_format(d->arena, "the %s", keyword).ptr,
                         before ? diff_word(d, oa_json_string(before)) : NULL,
                         after ? diff_word(d, oa_json_string(after)) : NULL, IMPACT_BREAKING);
    } else if (before || after) {
        impact found = !before ? diff_narrowing(here) : !after ? diff_widening(here) : IMPACT_BREAKING;
        diff_report(here, found, "\"%s\" %s", keyword, !before ? "is new" : !after ? "is gone" : "has changed");
    }
}

void diff_opaque(type_pair pair)
{
    const differ *d = pair.spot.differ;
    member_list before = opaque_keywords_of(pair.before, d->arena);
    member_list after = opaque_keywords_of(pair.after, d->arena);
    for (size_t i = 0; i < before.count + after.count; i++) {
        oa_str key = (i < before.count ? before.items[i] : after.items[i - before.count]).key;
        report_opaque(pair.spot, key.ptr, unmatched(d, key, before, after), unmatched(d, key, after, before));
    }
}
