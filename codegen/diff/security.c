/* An operation's security is a list of alternatives, each of which is a set of credentials with scopes. */
#include "codegen/diff/differ.h"

typedef struct requirement {
    const api *contract;
    const oa_json *alternative;
} requirement;

static oa_json_array alternatives_of(const api *contract, const api_operation *operation)
{
    static const oa_json anyone = {.kind = OA_JSON_OBJECT};
    const oa_json *own = oa_json_get(operation->node, "security");
    oa_json_array listed = oa_json_items(own ? own : oa_json_get(contract->root, "security"));
    return listed.count > 0 ? listed : (oa_json_array){&anyone, 1};
}

static const oa_json *scheme_named(const api *contract, oa_str name)
{
    const oa_json *components = sources_follow(contract->sources, oa_json_get(contract->root, "components"));
    const oa_json *schemes = sources_follow(contract->sources, oa_json_get(components, "securitySchemes"));
    return sources_follow(contract->sources, oa_json_find(schemes, name));
}

static oa_str text_at(const oa_json *scheme, const char *key)
{
    const oa_json *value = oa_json_get(scheme, key);
    return oa_json_is(value, OA_JSON_STRING) ? value->string : OA_STR("");
}

/* What a client sends is the same, whatever the scheme is called and whichever scopes it offers. */
static bool is_same_scheme(const oa_json *a, const oa_json *b)
{
    static const char *const keys[] = {"type", "scheme", "in", "name", "openIdConnectUrl"};
    bool is_in_header = oa_str_is(text_at(a, "in"), "header") || oa_json_get(a, "scheme");
    for (size_t i = 0; i < OA_COUNT(keys); i++) {
        oa_str own = text_at(a, keys[i]);
        oa_str other = text_at(b, keys[i]);
        if (!(is_in_header ? oa_str_is_nocase(own, other.ptr) : oa_str_equal(own, other)))
            return false;
    }
    return true;
}

static bool has_scopes(const oa_json *held, const oa_json *needed)
{
    size_t found = 0;
    for (size_t i = 0; i < oa_json_items(needed).count && found == i; i++)
        for (size_t j = 0; j < oa_json_items(held).count && found == i; j++)
            found += oa_json_equal(&needed->array.items[i], &held->array.items[j]);
    return found == oa_json_items(needed).count;
}

static bool holds(requirement held, const oa_json *scheme, const oa_json *scopes)
{
    oa_json_object credentials = oa_json_members(held.alternative);
    for (size_t i = 0; i < credentials.count; i++)
        if (is_same_scheme(scheme_named(held.contract, credentials.members[i].key), scheme) &&
            has_scopes(&credentials.members[i].value, scopes))
            return true;
    return false;
}

/* Whether a caller who meets `held` gets into `operation`. */
static bool admits(const api *contract, const api_operation *operation, requirement held)
{
    oa_json_array alternatives = alternatives_of(contract, operation);
    for (size_t i = 0; i < alternatives.count; i++) {
        oa_json_object needed = oa_json_members(&alternatives.items[i]);
        size_t met = 0;
        while (met < needed.count &&
               holds(held, scheme_named(contract, needed.members[met].key), &needed.members[met].value))
            met++;
        if (met == needed.count)
            return true;
    }
    return false;
}

static void report(spot here, const oa_json *alternative, impact found, const char *when)
{
    here.at = alternative->origin ? alternative : here.at;
    const char *credential =
        oa_json_members(alternative).count ? diff_value(here.differ, alternative) : "no credential";
    diff_report(here, found, "a call with %s is %s allowed", credential, when);
}

void diff_security(spot here, const api_operation *before, const api_operation *after)
{
    const differ *d = here.differ;
    oa_json_array old = alternatives_of(d->before, before);
    for (size_t i = 0; i < old.count; i++)
        if (!admits(d->after, after, (requirement){d->before, &old.items[i]}))
            report(here, &old.items[i], IMPACT_BREAKING, "no longer");
    oa_json_array next = alternatives_of(d->after, after);
    for (size_t i = 0; i < next.count; i++)
        if (!admits(d->before, before, (requirement){d->after, &next.items[i]}))
            report(here, &next.items[i], IMPACT_ADDITIVE, "now");
}
