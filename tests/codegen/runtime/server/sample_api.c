#include "sample_api.h"

#include <poll.h>

#define REQUIRED(holder, member, descriptor)                                            \
    {                                                                                   \
        .name = OA_STR_INIT(#member), .ref = {.type = &(descriptor)}, .required = true, \
        .offset = offsetof(holder, member)                                              \
    }
#define OPTIONAL(holder, member, descriptor)                                         \
    {                                                                                \
        .name = OA_STR_INIT(#member), .ref = {.type = &(descriptor), .boxed = true}, \
        .offset = offsetof(holder, member)                                           \
    }
#define OBJECT(holder, members)                                                                         \
    {                                                                                                   \
        .kind = OA_KIND_OBJECT, .accepts = OA_JSON_OBJECT, .size = sizeof(holder), .fields = (members), \
        .field_count = OA_COUNT(members)                                                                \
    }

static const oa_field note_fields[] = {
    REQUIRED(sample_note, title, oa_string_descriptor),
    OPTIONAL(sample_note, stars, oa_integer_descriptor),
};
const oa_type sample_note_descriptor = OBJECT(sample_note, note_fields);

static const oa_type strings = {
    .kind = OA_KIND_LIST, .accepts = OA_JSON_ARRAY, .item = {.type = &oa_string_descriptor}};
static const oa_type integers = {
    .kind = OA_KIND_LIST, .accepts = OA_JSON_ARRAY, .item = {.type = &oa_integer_descriptor}};
static const oa_type small = {.kind = OA_KIND_INTEGER,
                              .accepts = OA_JSON_INTEGER,
                              .rules = &(const oa_rules){.maximum = {.set = true, .value = 100}}};
static const oa_type small_or_text = {.kind = OA_KIND_ANY,
                                      .accepts = OA_JSON_INTEGER | OA_JSON_STRING,
                                      .rules = &(const oa_rules){.maximum = {.set = true, .value = 100}}};

typedef struct item_args {
    oa_str id;
    oa_opt_int limit;
    oa_opt_number ratio;
    oa_opt_bool full;
    oa_str q;
    oa_str_list tag;
    oa_int_list ids;
    const oa_json *either;
    sample_note *like;
    oa_int_list trace;
    oa_str session;
} item_args;

static const oa_parameter item_parameters[] = {
    {.in = OA_IN_PATH, .field = REQUIRED(item_args, id, oa_string_descriptor)},
    {.in = OA_IN_QUERY,
     .field = OPTIONAL(item_args, limit, small),
     .fallback = &(const oa_json){.kind = OA_JSON_INTEGER, .integer = 10}},
    {.in = OA_IN_QUERY, .field = OPTIONAL(item_args, ratio, oa_number_descriptor)},
    {.in = OA_IN_QUERY, .field = OPTIONAL(item_args, full, oa_bool_descriptor)},
    {.in = OA_IN_QUERY,
     .field = OPTIONAL(item_args, q, oa_string_descriptor),
     .fallback = &(const oa_json){.kind = OA_JSON_NULL}},
    {.in = OA_IN_QUERY, .field = OPTIONAL(item_args, tag, strings)},
    {.in = OA_IN_QUERY, .field = OPTIONAL(item_args, ids, integers), .delimiter = ','},
    {.in = OA_IN_QUERY, .field = OPTIONAL(item_args, either, small_or_text)},
    {.in = OA_IN_QUERY, .field = OPTIONAL(item_args, like, sample_note_descriptor)},
    {.in = OA_IN_HEADER, .field = OPTIONAL(item_args, trace, integers), .delimiter = ','},
    {.in = OA_IN_COOKIE, .field = OPTIONAL(item_args, session, oa_string_descriptor)},
};

const oa_operation sample_get_item = {
    .id = "getItem",
    .method = "GET",
    .path = "/items/{id}",
    .args_size = sizeof(item_args),
    .parameters = item_parameters,
    .parameter_count = OA_COUNT(item_parameters),
};

static int get_item(oa_exchange *exchange, void *args)
{
    oa_field fields[OA_COUNT(item_parameters)];
    for (size_t i = 0; i < OA_COUNT(fields); i++)
        fields[i] = item_parameters[i].field;
    return oa_reply_json(exchange, 200, &(oa_type)OBJECT(item_args, fields), args);
}

typedef struct note_args {
    sample_note body;
    oa_opt_int limit;
} note_args;

static const oa_response note_responses[] = {
    {201, {OA_MEDIA_JSON, "application/json", {.type = &sample_note_descriptor}}},
};

const oa_operation sample_add_note = {
    .id = "addNote",
    .method = "POST",
    .path = "/notes",
    .args_size = sizeof(note_args),
    .parameters = &(const oa_parameter){.in = OA_IN_QUERY, .field = OPTIONAL(note_args, limit, small)},
    .parameter_count = 1,
    .request = {OA_MEDIA_JSON, "application/json", {.type = &sample_note_descriptor}},
    .body = REQUIRED(note_args, body, sample_note_descriptor),
    .responses = note_responses,
    .response_count = OA_COUNT(note_responses),
};

/* A note without a title was left unbound. */
static int add_note(oa_exchange *exchange, void *args)
{
    const sample_note *note = &((note_args *)args)->body;
    const oa_json *unbound = oa_exchange_json(exchange);
    if (!note->title.ptr)
        return oa_reply_json(exchange, 202, &oa_any_descriptor, &unbound);
    return oa_reply(exchange, 201, &note_responses[0].content, note);
}

typedef struct optional_args {
    sample_note *body;
} optional_args;

static const oa_operation put_note_operation = {
    .id = "putNote",
    .method = "PUT",
    .path = "/notes",
    .args_size = sizeof(optional_args),
    .request = {OA_MEDIA_JSON, "application/json", {.type = &sample_note_descriptor}},
    .body = OPTIONAL(optional_args, body, sample_note_descriptor),
};

static int put_note(oa_exchange *exchange, void *args)
{
    const sample_note *note = ((optional_args *)args)->body;
    if (!note)
        return oa_reply(exchange, 204, &(oa_content){0}, NULL);
    return oa_reply_json(exchange, 200, &sample_note_descriptor, note);
}

typedef struct raw_args {
    oa_str body;
} raw_args;

static const oa_operation text_operation = {
    .id = "echoText",
    .method = "POST",
    .path = "/text",
    .args_size = sizeof(raw_args),
    .request = {OA_MEDIA_TEXT, "text/plain", {.type = &oa_string_descriptor}},
    .body = REQUIRED(raw_args, body, oa_string_descriptor),
};

static const oa_operation bytes_operation = {
    .id = "echoBytes",
    .method = "POST",
    .path = "/bytes",
    .args_size = sizeof(raw_args),
    .request = {OA_MEDIA_BYTES, "*/*", {.type = &oa_string_descriptor}},
    .body = REQUIRED(raw_args, body, oa_string_descriptor),
};

static int echo(oa_exchange *exchange, void *args)
{
    return oa_reply(exchange, 200, &oa_exchange_request(exchange)->operation->request, &((raw_args *)args)->body);
}

typedef struct count_args {
    oa_opt_int lines;
} count_args;

const oa_content sample_lines = {OA_MEDIA_NDJSON, "application/x-ndjson", {.type = &oa_integer_descriptor}};

const oa_operation sample_count = {
    .id = "count",
    .method = "GET",
    .path = "/count",
    .args_size = sizeof(count_args),
    .parameters = &(const oa_parameter){.in = OA_IN_QUERY, .field = OPTIONAL(count_args, lines, oa_integer_descriptor)},
    .parameter_count = 1,
    .responses = &(const oa_response){200, {OA_MEDIA_NDJSON, "application/x-ndjson", {.type = &oa_integer_descriptor}}},
    .response_count = 1,
};

static int count(oa_exchange *exchange, void *args)
{
    oa_opt_int lines = ((count_args *)args)->lines;
    int64_t number = 1;
    while ((!lines.set || number <= lines.value) && oa_stream_send(exchange, 200, &sample_lines, &number))
        number++;
    return oa_stream_end(exchange, 200, &sample_lines);
}

static const oa_operation wait_operation = {.id = "wait", .method = "GET", .path = "/wait"};

static int wait_for_hang_up(oa_exchange *exchange, void *args)
{
    (void)args;
    if (oa_exchange_query(exchange, "stream").ptr && !oa_stream_send_bytes(exchange, 200, "text/plain", OA_STR("")))
        return oa_exchange_status(exchange);
    while (!oa_exchange_hung_up(exchange))
        poll(&(struct pollfd){.fd = oa_exchange_socket(exchange), .events = POLLRDHUP}, 1, -1);
    return oa_reply_bytes(exchange, 200, "text/plain", OA_STR("hung up"));
}

static const oa_operation act_operation = {.id = "act", .method = "GET", .path = "/act"};

static int act(oa_exchange *exchange, void *args)
{
    (void)args;
    const sample_action *action = oa_exchange_context(exchange);
    return action ? action->run(exchange) : oa_not_implemented(exchange);
}

static const oa_operation *const operations[] = {&sample_get_item, &sample_add_note, &sample_count};
const oa_api sample_api = {"Sample", "1", operations, OA_COUNT(operations)};

static const oa_route routes[] = {
    {&sample_get_item, get_item},    {&sample_add_note, add_note},
    {&put_note_operation, put_note}, {&text_operation, echo},
    {&bytes_operation, echo},        {&sample_count, count},
    {&act_operation, act},           {&wait_operation, wait_for_hang_up},
};
const oa_route_table sample_routes = {&sample_api, routes, OA_COUNT(routes)};
