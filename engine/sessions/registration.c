/* What a registration may say, beyond what its schema checks. */
#include "engine/sessions/external.h"

/* In characters. Every row is in every feed, so none may be large. */
static const struct {
    const char *name;
    size_t limit;
} text_limits[] = {{"name", 200}, {"harness", 200}, {"cwd", 4096}};

static bool has_field(const oa_type *type, oa_str name)
{
    for (size_t i = 0; i < type->field_count; i++)
        if (oa_str_equal(type->fields[i].name, name))
            return true;
    return false;
}

/* Whatever a row or a receipt shows, and a registration does not ask for, is the Host's to derive. */
static bool is_provenance(oa_str name)
{
    return !has_field(&host_external_session_registration_descriptor, name) &&
           (has_field(&host_session_descriptor, name) || has_field(&host_work_receipt_descriptor, name));
}

static void object_to(oa_decoder *decoder, oa_str member, oa_str message)
{
    oa_buf path = {.arena = decoder->arena};
    oa_json_pointer_add(&path, member);
    OA_APPEND(decoder->arena, &decoder->violations, (oa_violation){.path = oa_buf_str(&path), .message = message});
}

static void check_members(oa_decoder *decoder, const oa_json *body)
{
    oa_str name = oa_json_string(oa_json_get(body, "name"));
    if (name.ptr && oa_str_trim(name).len == 0)
        object_to(decoder, OA_STR("name"), OA_STR("must not be blank"));
    for (size_t i = 0; i < OA_COUNT(text_limits); i++)
        if (oa_utf8_count(oa_json_string(oa_json_get(body, text_limits[i].name))) > text_limits[i].limit)
            object_to(decoder, oa_cstr(text_limits[i].name),
                      oa_str_format(decoder->arena, "must have at most %zu characters", text_limits[i].limit));
    oa_json_object object = oa_json_members(body);
    for (size_t i = 0; i < object.count; i++)
        if (is_provenance(object.members[i].key))
            object_to(decoder, object.members[i].key, OA_STR("is for the Host to set, and cannot be claimed"));
}

bool external_read_registration(const oa_json *body, oa_arena *arena, host_external_session_registration *registration,
                                oa_error *error)
{
    oa_decoder decoder = {.arena = arena};
    *registration = (host_external_session_registration){0};
    oa_decoder_bind(&decoder, (oa_ref){.type = &host_external_session_registration_descriptor}, body, registration);
    check_members(&decoder, body);
    return oa_decoder_finish(&decoder, error);
}
