/* Operations are paired by method and path, since those are what a client sends. */
#include "codegen/diff/differ.h"

/* A path's parameter is known by its place in the path, and a header by its name in any case. */
static bool is_same_parameter(const oa_parameter *a, size_t a_rank, const oa_parameter *b, size_t b_rank)
{
    if (a->in != b->in)
        return false;
    if (a->in == OA_IN_PATH)
        return a_rank == b_rank;
    return a->in == OA_IN_HEADER ? oa_str_is_nocase(a->field.name, b->field.name.ptr)
                                 : oa_str_equal(a->field.name, b->field.name);
}

/* The parameters of a request, or the headers of a reply. */
typedef struct parameters {
    api_parameter_list list;
    oa_str path;
} parameters;

static size_t rank_in_path(const differ *d, oa_str path, const oa_parameter *parameter)
{
    if (parameter->in != OA_IN_PATH)
        return 0;
    const char *place = strstr(path.ptr, oa_str_format(d->arena, "{%s}", parameter->field.name.ptr).ptr);
    size_t rank = 0;
    for (const char *next = path.ptr; next < place; next++)
        rank += *next == '{';
    return rank;
}

/* Its index among `others`, or their count. */
static size_t counterpart(const differ *d, const api_parameter *own, oa_str path, parameters others)
{
    size_t rank = rank_in_path(d, path, &own->parameter);
    for (size_t i = 0; i < others.list.count; i++) {
        const api_parameter *other = &others.list.items[i];
        if (is_same_parameter(&own->parameter, rank, &other->parameter,
                              rank_in_path(d, others.path, &other->parameter)))
            return i;
    }
    return others.list.count;
}

static void diff_spelling(spot here, const oa_parameter *before, const oa_parameter *after)
{
    bool is_list = before->field.ref.type->accepts & after->field.ref.type->accepts & OA_JSON_ARRAY;
    if (before->style != after->style || (is_list && before->delimiter != after->delimiter))
        diff_report(here, IMPACT_BREAKING, "the value is written in another style");
    if (before->in == OA_IN_PATH && !oa_str_equal(before->field.name, after->field.name))
        diff_report(here, IMPACT_RENAMING, "the parameter was called %s", diff_word(here.differ, before->field.name));
    if (!before->field.required && !after->field.required)
        diff_defaults(here, before->fallback, after->fallback);
}

static spot spot_of_parameter(spot owner, api_parameter named)
{
    return diff_within(owner, named.node, ", %s %s", oa_location_name(named.parameter.in),
                       diff_word(owner.differ, named.parameter.field.name));
}

static void diff_parameters(spot owner, parameters before, parameters after)
{
    const char *noun = owner.side == SIDE_REQUEST ? "parameter" : "header";
    for (size_t i = 0; i < before.list.count; i++) {
        api_parameter own = before.list.items[i];
        size_t index = counterpart(owner.differ, &own, before.path, after);
        if (index == after.list.count) {
            diff_fields(spot_of_parameter(owner, own), noun, &own.parameter.field, NULL);
            continue;
        }
        api_parameter other = after.list.items[index];
        diff_fields(spot_of_parameter(owner, other), noun, &own.parameter.field, &other.parameter.field);
        diff_spelling(spot_of_parameter(owner, other), &own.parameter, &other.parameter);
    }
    for (size_t i = 0; i < after.list.count; i++) {
        api_parameter own = after.list.items[i];
        if (counterpart(owner.differ, &own, after.path, before) == before.list.count)
            diff_fields(spot_of_parameter(owner, own), noun, NULL, &own.parameter.field);
    }
}

static oa_str essence_of(oa_str media_type)
{
    oa_str essence = {0};
    oa_str_split(&media_type, ';', &essence);
    return oa_str_trim(essence);
}

static const oa_json_member *find_media(const differ *d, oa_json_object content, oa_str media_type)
{
    const char *wanted = oa_str_copy(d->arena, essence_of(media_type)).ptr;
    for (size_t i = 0; i < content.count; i++)
        if (oa_str_is_nocase(essence_of(content.members[i].key), wanted))
            return &content.members[i];
    return NULL;
}

/* The entry that takes a request of this media type: its own, or else a range. */
static const oa_json_member *find_taker(const differ *d, oa_json_object content, oa_str media_type)
{
    oa_str range = oa_str_format(d->arena, "%.*s/*", (int)strcspn(media_type.ptr, "/"), media_type.ptr);
    const oa_json_member *found = find_media(d, content, media_type);
    found = found ? found : find_media(d, content, range);
    return found ? found : find_media(d, content, OA_STR("*/*"));
}

static oa_json_object content_of(const oa_json *node)
{
    return oa_json_members(oa_json_get(node, "content"));
}

static spot spot_of_media(spot owner, const oa_json_member *entry)
{
    return diff_within(owner, &entry->value, " %s", diff_word(owner.differ, entry->key));
}

static void diff_media(spot owner, const oa_json_member *before, const oa_json_member *after)
{
    const differ *d = owner.differ;
    diff_refs(spot_of_media(owner, after), api_content_ref(d->before, &before->value),
              api_content_ref(d->after, &after->value));
}

/* `before` and `after` are two request bodies or two responses. Each media type is compared, typed in C or not. */
static void diff_contents(spot owner, const oa_json *before, const oa_json *after)
{
    const differ *d = owner.differ;
    oa_json_object old = content_of(before);
    oa_json_object next = content_of(after);
    for (const oa_json_member *own = old.members; own < old.members + old.count; own++) {
        const oa_json_member *other = (owner.side == SIDE_REQUEST ? find_taker : find_media)(d, next, own->key);
        if (other)
            diff_media(owner, own, other);
        else
            diff_report(spot_of_media(owner, own), IMPACT_BREAKING, "the media type is gone");
    }
    for (const oa_json_member *own = next.members; own < next.members + next.count; own++)
        if (!find_media(d, old, own->key))
            diff_report(spot_of_media(owner, own), IMPACT_ADDITIVE, "the media type is new");
}

static void diff_requests(spot owner, const api_operation *before, const api_operation *after)
{
    owner.side = SIDE_REQUEST;
    diff_parameters(owner, (parameters){before->parameters, before->path},
                    (parameters){after->parameters, after->path});

    spot here = diff_within(owner, after->request_node ? after->request_node : before->request_node, ", body");
    if (!before->request_node || !after->request_node) {
        diff_fields(here, "body", before->request_node ? &before->body : NULL,
                    after->request_node ? &after->body : NULL);
        return;
    }
    if (before->body.required != after->body.required)
        diff_report(here, after->body.required ? IMPACT_BREAKING : IMPACT_ADDITIVE, "the body is %s required",
                    after->body.required ? "now" : "no longer");
    diff_contents(here, before->request_node, after->request_node);
}

static const api_response *find_status(const api_operation *operation, int status)
{
    for (size_t i = 0; i < operation->responses.count; i++)
        if (operation->responses.items[i].response.status == status)
            return &operation->responses.items[i];
    return NULL;
}

static spot spot_of_reply(spot owner, const api_response *reply)
{
    int status = reply->response.status;
    owner.side = SIDE_REPLY;
    if (status == 0)
        return diff_within(owner, reply->node, ", default reply");
    return diff_within(owner, reply->node, ", %d%s reply", status, status < 100 ? "XX" : "");
}

/* A client must be ready for any refusal, but counts on the ways in which a call succeeds. */
static bool is_success(const api_response *reply)
{
    return reply->response.status == 2 || reply->response.status / 100 == 2;
}

/* The range or the default that a refusal falls under where it is not documented itself, or NULL. */
static const api_response *find_cover(const api_operation *operation, const api_response *reply)
{
    int status = reply->response.status;
    const api_response *range = status >= 100 ? find_status(operation, status / 100) : NULL;
    return range || is_success(reply) ? range : find_status(operation, 0);
}

/* A status that leaves a range, or joins one, is still read as it was. Either may be NULL. */
static void diff_covered(spot here, const api_response *before, const api_response *after)
{
    if (!before || !after)
        return;
    oa_json_object old = content_of(before->node);
    for (const oa_json_member *own = old.members; own < old.members + old.count; own++) {
        const oa_json_member *other = find_media(here.differ, content_of(after->node), own->key);
        if (other)
            diff_media(here, own, other);
    }
}

static void diff_replies(spot owner, const api_operation *before, const api_operation *after)
{
    for (size_t i = 0; i < before->responses.count; i++) {
        const api_response *own = &before->responses.items[i];
        const api_response *other = find_status(after, own->response.status);
        spot here = spot_of_reply(owner, other ? other : own);
        if (!other) {
            diff_report(here, is_success(own) ? IMPACT_BREAKING : IMPACT_RENAMING, "the status is gone");
            diff_covered(here, own, find_cover(after, own));
            continue;
        }
        diff_contents(here, own->node, other->node);
        diff_parameters(here, (parameters){.list = own->headers}, (parameters){.list = other->headers});
    }
    for (size_t i = 0; i < after->responses.count; i++) {
        const api_response *own = &after->responses.items[i];
        if (find_status(before, own->response.status))
            continue;
        spot here = spot_of_reply(owner, own);
        diff_report(here, is_success(own) ? IMPACT_WARNING : IMPACT_ADDITIVE, "the status is new");
        diff_covered(here, find_cover(before, own), own);
    }
}

static spot spot_of_operation(differ *d, const api_operation *operation)
{
    oa_str place = oa_str_format(d->arena, "%s %s", operation->method, diff_word(d, operation->path));
    return (spot){d, 0, place.ptr, operation->node};
}

static void diff_operation(differ *d, const api_operation *before, const api_operation *after)
{
    spot here = spot_of_operation(d, after);
    if (!oa_str_equal(before->id, after->id))
        diff_report(here, IMPACT_RENAMING, "the operationId was %s, and is %s", diff_word(d, before->id),
                    diff_word(d, after->id));
    diff_requests(here, before, after);
    diff_replies(here, before, after);
    diff_security(here, before, after);
    diff_extensions(here, before->node, after->node);
}

void diff_operations(differ *d)
{
    for (size_t i = 0; i < d->before->operations.count; i++) {
        const api_operation *own = &d->before->operations.items[i];
        const api_operation *other = api_find_route(d->after, own->method, own->path);
        if (other)
            diff_operation(d, own, other);
        else
            diff_report(spot_of_operation(d, own), IMPACT_BREAKING, "the operation %s is gone", diff_word(d, own->id));
    }
    for (size_t i = 0; i < d->after->operations.count; i++) {
        const api_operation *own = &d->after->operations.items[i];
        if (!api_find_route(d->before, own->method, own->path))
            diff_report(spot_of_operation(d, own), IMPACT_ADDITIVE, "the operation %s is new", diff_word(d, own->id));
    }
}
