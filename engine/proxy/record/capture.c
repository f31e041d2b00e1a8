#include "engine/proxy/record/capture.h"

#include "engine/base/secret.h"
#include "engine/proxy/record/reply.h"

#include <stdio.h>

#define MAX_REPLY ((size_t)16 << 20)
#define MAX_OFFSETS 4096

capture *capture_new(const model_call *call, int64_t now)
{
    static const host_recorder_turn_event_dialect dialects[] = {
        [DIALECT_CHAT] = HOST_RECORDER_TURN_EVENT_DIALECT_OPENAI_CHAT,
        [DIALECT_RESPONSES] = HOST_RECORDER_TURN_EVENT_DIALECT_OPENAI_RESPONSES,
        [DIALECT_ANTHROPIC] = HOST_RECORDER_TURN_EVENT_DIALECT_ANTHROPIC,
    };
    oa_arena arena = {0};
    capture *self = OA_NEW(&arena, capture);
    *self = (capture){
        .arena = arena,
        .dialect = call->dialect,
        .reply.arena = &self->arena,
        .turn = {.kind = HOST_RECORDER_TURN_EVENT_KIND_TURN,
                 .ts_ms = now,
                 .operation = OA_STR("chat"),
                 .dialect = dialects[call->dialect]},
    };
    self->request = oa_str_copy(&self->arena, call->text);
    return self;
}

void capture_free(capture *self)
{
    if (!self)
        return;
    oa_arena arena = self->arena;
    oa_arena_free(&arena);
}

void capture_add(capture *self, oa_str bytes, int64_t offset_ms)
{
    host_recorder_turn_event *turn = &self->turn;
    if (!turn->first_byte_ms.set)
        turn->first_byte_ms = oa_some_int(offset_ms);
    turn->last_byte_ms = oa_some_int(offset_ms);
    if (turn->stream_timing && turn->stream_timing->chunk_offsets_ms.count < MAX_OFFSETS)
        OA_APPEND(&self->arena, &turn->stream_timing->chunk_offsets_ms, offset_ms);
    self->overflowed |= self->reply.len + bytes.len > MAX_REPLY;
    if (!self->overflowed)
        oa_buf_add(&self->reply, bytes);
}

size_t capture_size(const capture *self)
{
    return self->request.len + self->reply.len;
}

static bool chain_knows(const prefix_chain *chain, size_t count, oa_str hash)
{
    for (size_t i = 0; i < CHAIN_TIPS; i++)
        if (chain->tips[i].count == count && oa_str_is(hash, chain->tips[i].hash))
            return true;
    return false;
}

/* A prefix's hash is that of the hash before it and its last message. */
static host_recorder_turn_event_request_delta delta_of(host_recorder_message_list messages, const prefix_chain *chain,
                                                       oa_arena *arena)
{
    host_recorder_turn_event_request_delta delta = {
        .prefix_hash = sha256_hex(OA_STR(""), arena), .full = true, .new_messages = messages};
    oa_buf link = {.arena = arena};
    for (size_t count = 1; count <= messages.count; count++) {
        link.len = 0;
        oa_buf_add(&link, delta.prefix_hash);
        oa_encode(&host_recorder_message_descriptor, &messages.items[count - 1], &link);
        delta.prefix_hash = sha256_hex(oa_buf_str(&link), arena);
        if (chain_knows(chain, count, delta.prefix_hash)) {
            delta.full = false;
            delta.prev_prefix_hash = delta.prefix_hash;
            delta.new_messages =
                (host_recorder_message_list){.items = messages.items + count, .count = messages.count - count};
        }
    }
    return delta;
}

host_recorder_turn_event capture_turn(const capture *self, const prefix_chain *chain, oa_arena *arena, prefix *tip)
{
    oa_error parsed_before;
    const oa_json *request = oa_json_parse(self->request, arena, &parsed_before);
    host_recorder_message_list messages = messages_of_request(request, arena);
    host_recorder_turn_event turn = self->turn;
    turn.model_requested = text_at(request, "model");
    turn.request_delta = delta_of(messages, chain, arena);
    if (self->reply.len > 0)
        reply_assemble(self->dialect, (oa_str){self->reply.data, self->reply.len}, arena, &turn);
    tip->count = messages.count;
    snprintf(tip->hash, sizeof tip->hash, "%s", turn.request_delta.prefix_hash.ptr);
    return turn;
}

void chain_extend(prefix_chain *chain, const prefix *tip)
{
    chain->tips[chain->added++ % CHAIN_TIPS] = *tip;
}
