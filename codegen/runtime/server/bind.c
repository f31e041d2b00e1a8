/* The body's media type and its binding. */
#include "input.h"

#include <strings.h>

/* "text/plain" of "text/plain; charset=utf-8". */
static oa_str essence_of(oa_str media_type)
{
    oa_str essence = {0};
    oa_str_split(&media_type, ';', &essence);
    return oa_str_trim(essence);
}

static bool is_media_type(oa_str sent, const char *documented)
{
    oa_str essence = essence_of(oa_cstr(documented));
    return sent.len == essence.len && strncasecmp(sent.ptr, essence.ptr, sent.len) == 0;
}

/* Whether `documented` is a range, such as all images, that has `sent`. */
static bool is_in_range(oa_str sent, const char *documented)
{
    const char *star = strchr(documented, '*');
    return star && strncasecmp(sent.ptr, documented, (size_t)(star - documented)) == 0;
}

static bool is_readable_as(const oa_content *expected, oa_str sent)
{
    if (sent.len == 0 || is_media_type(sent, expected->media_type))
        return true;
    if (expected->media == OA_MEDIA_JSON)
        return oa_str_is_nocase(sent, "application/json") || oa_str_is_nocase(sent, "text/json") ||
               oa_str_ends_with(sent, "+json");
    return expected->media != OA_MEDIA_TEXT || oa_str_is_nocase(oa_str_slice(sent, 0, 5), "text/");
}

bool oa_input_is_other_media(const oa_input *input, const oa_operation *operation)
{
    for (size_t i = 0; i < operation->other_media_type_count; i++) {
        oa_str sent = essence_of(oa_input_header(input, "Content-Type"));
        const char *other = operation->other_media_types[i];
        if (is_media_type(sent, other) || (!is_readable_as(&operation->request, sent) && is_in_range(sent, other)))
            return true;
    }
    return false;
}

bool oa_input_check_media(const oa_input *input, const oa_operation *operation, oa_error *error)
{
    oa_str sent = essence_of(oa_input_header(input, "Content-Type"));
    if (is_readable_as(&operation->request, sent) || oa_input_is_other_media(input, operation))
        return true;
    return oa_fail(error, OA_ERROR_INVALID, "send the body with \"Content-Type: %s\", not %.*s",
                   operation->request.media_type, OA_STR_ARG(sent));
}

void oa_bind_refuse(oa_decoder *decoder, oa_str message)
{
    OA_APPEND(decoder->arena, &decoder->violations,
              (oa_violation){oa_str_copy(decoder->arena, decoder->root), message});
}

/* The body as a value, or NULL after a violation. */
static const oa_json *read_body(oa_input *input, oa_media media, oa_decoder *decoder)
{
    oa_str text = input->body.ptr ? input->body : OA_STR("");
    if (media == OA_MEDIA_JSON) {
        oa_error error;
        input->json = oa_json_parse_up_to(text, input->max_values ? input->max_values : SIZE_MAX, input->arena, &error);
        if (!input->json)
            oa_bind_refuse(decoder, oa_str_format(input->arena, "is %s", error.message));
        return input->json;
    }
    if (media == OA_MEDIA_TEXT && !oa_utf8_is_valid(text)) {
        oa_bind_refuse(decoder, OA_STR("must be UTF-8"));
        return NULL;
    }
    oa_json string = {.kind = OA_JSON_STRING, .string = media == OA_MEDIA_TEXT ? oa_str_skip_bom(text) : text};
    return oa_arena_copy(input->arena, &string, sizeof string);
}

static void bind_body_to(oa_input *input, const oa_operation *operation, oa_decoder *decoder, void *args)
{
    oa_media media = operation->request.media;
    bool is_empty = input->body.len == 0;
    if (media == OA_MEDIA_NONE || (is_empty && !operation->body.required) || oa_input_is_other_media(input, operation))
        return;
    if (is_empty && media == OA_MEDIA_JSON) {
        oa_bind_refuse(decoder, OA_STR("is required: send a JSON body"));
        return;
    }
    const oa_json *value = read_body(input, media, decoder);
    if (value && args)
        oa_decoder_bind_field(decoder, &operation->body, value, args);
}

void *oa_input_bind(oa_input *input, const oa_operation *operation, bool bind_body, oa_error *error)
{
    void *args = oa_arena_array(input->arena, 1, operation->args_size);
    oa_decoder decoder = {.arena = input->arena};
    oa_bind_parameters(input, operation, &decoder, args);
    bind_body_to(input, operation, &decoder, bind_body ? args : NULL);
    return oa_decoder_finish(&decoder, error) ? args : NULL;
}
