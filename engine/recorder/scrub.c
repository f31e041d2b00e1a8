#include "engine/recorder/scrub.h"

#include "engine/base/secret.h"
#include "recorder_types.h"

#define MAX_MEDIA_TYPE 64

typedef host_recorder_message_parts_item part;

typedef struct scrubber {
    redactor *secrets;
    oa_arena *arena;
    size_t part_bytes;
    bool gave_up;
} scrubber;

static void clean(scrubber *self, oa_str *text)
{
    self->gave_up = self->gave_up || !redact(self->secrets, text, self->arena);
}

static void cut_to_size(const scrubber *self, part *owner, oa_str *text)
{
    if (text->len <= self->part_bytes)
        return;
    *text = oa_utf8_truncate(*text, self->part_bytes);
    owner->truncated = oa_some_bool(true);
}

/* It is searched as text, since it may be a member's name that gives a secret away. */
static void scrub_other(scrubber *self, part *owner)
{
    oa_str original = oa_json_text(owner->other, self->arena), text = original;
    clean(self, &text);
    cut_to_size(self, owner, &text);
    if (oa_str_equal(text, original))
        return;
    oa_error not_json;
    owner->other = oa_json_parse(text, self->arena, &not_json);
    if (!oa_json_is(owner->other, OA_JSON_OBJECT))
        owner->other = recorder_excerpt_to_json(&(recorder_excerpt){.json = text}, self->arena);
}

/* A blob is kept by reference only. */
static void replace_inline_data(const scrubber *self, part *owner)
{
    oa_str scheme, rest = owner->uri;
    if (!oa_str_split(&rest, ':', &scheme) || !oa_str_is_nocase(scheme, "data") || !rest.ptr)
        return;
    oa_str media_type = oa_str_slice(rest, 0, strcspn(rest.ptr, ";,"));
    oa_str digest = sha256_hex(owner->uri, self->arena);
    owner->uri = oa_str_format(self->arena, "blob:%.*s;sha256=%s",
                               OA_STR_ARG(media_type.len <= MAX_MEDIA_TYPE ? media_type : OA_STR("")), digest.ptr);
    owner->truncated = oa_some_bool(true);
}

static void scrub_part(scrubber *self, part *item, host_recorder_message_role role)
{
    replace_inline_data(self, item);
    clean(self, &item->text);
    clean(self, &item->uri);
    clean(self, &item->hash);
    if (item->tool_call) {
        clean(self, &item->tool_call->id);
        clean(self, &item->tool_call->name);
        clean(self, &item->tool_call->arguments);
    }
    if (item->other)
        scrub_other(self, item);
    if (item->type == HOST_RECORDER_MESSAGE_PARTS_ITEM_TYPE_TOOL_CALL_RESPONSE ||
        role == HOST_RECORDER_MESSAGE_ROLE_TOOL)
        cut_to_size(self, item, &item->text);
}

static void scrub_messages(scrubber *self, host_recorder_message_list messages)
{
    for (size_t i = 0; i < messages.count; i++) {
        host_recorder_message *message = &messages.items[i];
        for (size_t j = 0; j < message->parts.count; j++)
            scrub_part(self, &message->parts.items[j], message->role);
    }
}

bool scrub_turn(redactor *secrets, host_recorder_turn_event *turn, bool tool_io_full, oa_arena *arena)
{
    scrubber self = {.secrets = secrets, .arena = arena, .part_bytes = tool_io_full ? SIZE_MAX : SCRUB_PART_BYTES};
    oa_str *const labels[] = {
        &turn->event_id,
        &turn->operation,
        &turn->provider,
        &turn->model_requested,
        &turn->model_effective,
        &turn->request_id,
        &turn->response_id,
        &turn->endpoint_id,
        &turn->route_reason,
        &turn->status,
        &turn->request_delta.prefix_hash,
        &turn->request_delta.prev_prefix_hash,
    };
    for (size_t i = 0; i < OA_COUNT(labels); i++)
        clean(&self, labels[i]);
    for (size_t i = 0; i < turn->finish_reasons.count; i++)
        clean(&self, &turn->finish_reasons.items[i]);
    scrub_messages(&self, turn->request_delta.new_messages);
    scrub_messages(&self, turn->response_messages);
    return !self.gave_up;
}
