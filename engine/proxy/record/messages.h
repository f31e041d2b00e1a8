/* From any dialect's messages to the recorder's. The results point into the values that they come from. */
#ifndef ENGINE_PROXY_RECORD_MESSAGES_H
#define ENGINE_PROXY_RECORD_MESSAGES_H

#include "engine/proxy/dialect.h"
#include "host_types.h"

typedef host_recorder_message_parts_item message_part;

#define PART_TYPE(name) HOST_RECORDER_MESSAGE_PARTS_ITEM_TYPE_##name

/* One block of a message's content. */
message_part messages_read_block(const oa_json *block, oa_arena *arena);

/* One of chat's `tool_calls`, or a call among the items of Responses. */
message_part messages_read_call(const oa_json *call, oa_arena *arena);

/* Appends a message, or an item of Responses. */
void messages_add(host_recorder_message_list *messages, const oa_json *item, oa_arena *arena);

/* All that a request gives the model to read, but its tools. */
host_recorder_message_list messages_of_request(const oa_json *body, oa_arena *arena);

#endif
