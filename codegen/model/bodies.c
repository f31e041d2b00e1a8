/* An operation's request body and its responses. */
#include "codegen/model/build.h"
#include "codegen/model/words.h"

#include <ctype.h>

/* The media type without its parameters, in lower case. */
static oa_str essence(api *self, oa_str media_type)
{
    oa_str bare = {0};
    oa_str_split(&media_type, ';', &bare);
    bare = oa_str_copy(self->arena, oa_str_trim(bare));
    for (size_t i = 0; i < bare.len; i++)
        ((char *)bare.ptr)[i] = (char)tolower((unsigned char)bare.ptr[i]);
    return bare;
}

static oa_media classify(api *self, const oa_json_member *entry, bool is_reply)
{
    oa_str type = essence(self, entry->key);
    const oa_json *schema = sources_follow(self->sources, oa_json_get(&entry->value, "schema"));
    bool is_string = !schema || oa_str_is(oa_json_string(oa_json_get(schema, "type")), "string");
    if (oa_str_ends_with(type, "/json") || oa_str_ends_with(type, "+json") || (oa_str_is(type, "*/*") && !is_string))
        return OA_MEDIA_JSON;
    if (is_reply && is_one_of_words(type, "application/x-ndjson application/ndjson application/jsonl"))
        return OA_MEDIA_NDJSON;
    return oa_str_is(type, "text/plain") && is_string ? OA_MEDIA_TEXT : OA_MEDIA_BYTES;
}

static void warn_of_bytes(api *self, const oa_json_member *entry)
{
    const oa_json *schema = oa_json_get(&entry->value, "schema");
    if (keywords_constrain(schema, "type format"))
        sources_warn(self->sources, schema, "this schema is not enforced: the handler gets %s as bytes",
                     sources_quote(self->sources, entry->key));
}

static oa_content read_content(api *self, const oa_json_member *entry, bool is_reply)
{
    sources_warn_of_strays(self->sources, &entry->value, "a media type", "schema example examples encoding");
    if (entry->key.len != strcspn(entry->key.ptr, "\r\n"))
        sources_error(self->sources, &entry->value, "a media type is one line of text");

    oa_content content = {.media = classify(self, entry, is_reply), .media_type = entry->key.ptr};
    const oa_json *schema = oa_json_get(&entry->value, "schema");
    if (content.media == OA_MEDIA_JSON && oa_str_is(entry->key, "*/*"))
        content.media_type = "application/json";
    if (content.media == OA_MEDIA_BYTES || (content.media == OA_MEDIA_TEXT && !schema))
        content.ref = schema_plain(self, OA_KIND_STRING, OA_JSON_STRING);
    else
        content.ref = schema_use(self, schema);

    if (content.media == OA_MEDIA_BYTES && !is_reply)
        warn_of_bytes(self, entry);
    return content;
}

static oa_json_object content_of(api *self, const oa_json *node)
{
    oa_json_object entries =
        oa_json_members(sources_get(self->sources, node, "content", OA_JSON_OBJECT | OA_JSON_NULL));
    for (size_t i = 0; self->types_every_media && i < entries.count; i++) {
        const oa_json *media = &entries.members[i].value;
        oa_ref ref = schema_use(self, oa_json_get(media, "schema"));
        table_add(&self->refs_by_media, media, (oa_str){0}, oa_arena_copy(self->arena, &ref, sizeof ref));
    }
    return entries;
}

oa_ref api_content_ref(const api *self, const oa_json *media)
{
    oa_ref ref = *(const oa_ref *)table_get(&self->refs_by_media, media, (oa_str){0});
    ref.nullable |= api_type_of(ref)->nullable;
    return ref;
}

/* JSON under another name, with the same schema, is read as the body itself. */
static void read_other_media_types(api *self, api_operation *operation, oa_json_object entries,
                                   const oa_json_member *best)
{
    const oa_json *own = oa_json_get(&best->value, "schema");
    for (const oa_json_member *entry = entries.members; entry < entries.members + entries.count; entry++) {
        const oa_json *schema = oa_json_get(&entry->value, "schema");
        bool is_json = classify(self, entry, false) == OA_MEDIA_JSON;
        if (entry == best || (is_json && (schema && own ? oa_json_equal(schema, own) : schema == own)))
            continue;
        OA_APPEND(self->arena, &operation->other_media_types, entry->key);
        warn_of_bytes(self, entry);
    }
}

static void read_request(api *self, api_operation *operation)
{
    const oa_json *node =
        sources_follow(self->sources, sources_get(self->sources, operation->node, "requestBody", OA_JSON_OBJECT));
    sources_warn_of_strays(self->sources, node, "a request body", "description content required");
    oa_json_object entries = content_of(self, node);
    if (entries.count == 0)
        return;

    const oa_json_member *best = &entries.members[0];
    for (size_t i = 1; i < entries.count; i++)
        if (classify(self, &entries.members[i], false) < classify(self, best, false))
            best = &entries.members[i];
    operation->request_node = node;
    operation->request = read_content(self, best, false);
    if (operation->request.media != OA_MEDIA_BYTES)
        read_other_media_types(self, operation, entries, best);
    operation->body = (oa_field){
        .name = OA_STR("body"),
        .required = oa_json_is_true(sources_get(self->sources, node, "required", OA_JSON_BOOL)),
    };
}

/* -1 if the key is no status. */
static int read_status(oa_str key)
{
    int64_t status;
    if (oa_str_is(key, "default"))
        return 0;
    if (key.len != 3 || key.ptr[0] < '1' || key.ptr[0] > '5')
        return -1;
    if (oa_str_is_nocase(oa_str_slice(key, 1, 3), "XX"))
        return key.ptr[0] - '0';
    return oa_str_to_int(key, &status) ? (int)status : -1;
}

static void add_response(api *self, api_operation *operation, const oa_json *node, int status, oa_content content)
{
    const char *word = words_for_status(status, self->arena);
    size_t count = operation->responses.count;
    if (content.media_type && count > 0 && operation->responses.items[count - 1].response.status == status) {
        const char *slash = strchr(content.media_type, '/');
        oa_str subtype = essence(self, oa_cstr(slash ? slash + 1 : content.media_type));
        word = words_snake(oa_str_format(self->arena, "%s %s", word, subtype.ptr), self->arena);
    }
    OA_APPEND(self->arena, &operation->responses, {.response = {status, content}, .node = node, .word = word});
}

/* JSON comes first, so that it is the reply with the plain name. */
static void read_response(api *self, api_operation *operation, int status, const oa_json *node)
{
    sources_warn_of_strays(self->sources, node, "a response", "summary description headers content links");
    if (!oa_json_get(node, "description"))
        sources_warn(self->sources, node, "this response has no description");
    size_t first = operation->responses.count;
    oa_json_object entries = content_of(self, node);
    if (entries.count == 0)
        add_response(self, operation, node, status, (oa_content){0});
    for (oa_media media = OA_MEDIA_JSON; media <= OA_MEDIA_BYTES; media++)
        for (size_t i = 0; i < entries.count; i++)
            if (classify(self, &entries.members[i], true) == media)
                add_response(self, operation, node, status, read_content(self, &entries.members[i], true));

    api_parameter_list headers = operations_read_headers(self, node);
    for (size_t i = first; i < operation->responses.count; i++)
        operation->responses.items[i].headers = headers;
}

void operations_read_bodies(api *self, api_operation *operation)
{
    read_request(self, operation);
    oa_json_object responses =
        oa_json_members(sources_get(self->sources, operation->node, "responses", OA_JSON_OBJECT));
    table statuses = {.arena = self->arena};
    for (size_t i = 0; i < responses.count; i++) {
        const oa_json_member *entry = &responses.members[i];
        if (oa_str_starts_with(entry->key, "x-"))
            continue;
        int status = read_status(entry->key);
        const oa_json *node = sources_follow(self->sources, &entry->value);
        if (status < 0)
            sources_error(self->sources, &entry->value, "%s is no status; write one like 200, 4XX or default",
                          sources_quote(self->sources, entry->key));
        else if (!table_add(&statuses, NULL, oa_cstr(words_for_status(status, self->arena)), entry))
            sources_error(self->sources, &entry->value, "this status is documented twice");
        else if (node)
            read_response(self, operation, status, node);
    }
    if (operation->responses.count == 0)
        add_response(self, operation, operation->node, 0, (oa_content){0});
}
