#include "engine/recorder/chain.h"

#include <search.h>
#include <stdlib.h>

typedef struct chain_link {
    oa_str session_key;
    oa_str prefix_hash;
    const struct chain_link *before;
    bool is_rooted; /* its chain reaches the start of the conversation */
    bool was_answered;
    host_recorder_message_list added; /* these two only where the chains rebuild */
    host_recorder_message_list reply;
} chain_link;

static int by_name(const void *a, const void *b)
{
    const chain_link *first = a, *second = b;
    int order = oa_str_compare(first->prefix_hash, second->prefix_hash);
    return order != 0 ? order : oa_str_compare(first->session_key, second->session_key);
}

static const chain_link *find_link(const chains *self, oa_str session_key, oa_str prefix_hash)
{
    void *node = tfind(&(chain_link){.session_key = session_key, .prefix_hash = prefix_hash}, &self->tree, by_name);
    return node ? *(const chain_link **)node : NULL;
}

/* A retry has the prefix of the turn that it repeats, and takes its place. */
static void remember(chains *self, const chain_link *newest)
{
    const chain_link **node = tsearch(newest, &self->tree, by_name);
    if (!node)
        abort();
    *node = newest;
}

static void append_all(host_recorder_message_list *list, host_recorder_message_list more, oa_arena *arena)
{
    for (size_t i = 0; i < more.count; i++)
        OA_APPEND(arena, list, more.items[i]);
}

static void append_copies(chains *self, host_recorder_message_list *list, host_recorder_message_list more,
                          oa_arena *scratch)
{
    for (size_t i = 0; i < more.count; i++) {
        oa_error error;
        oa_str text = host_recorder_message_encode(&more.items[i], scratch);
        if (!host_recorder_message_decode(text, &self->arena, OA_PUSH(&self->arena, list), &error))
            abort(); /* it was decoded once already */
    }
}

static size_t count_leading_replies(host_recorder_message_list messages)
{
    size_t count = 0;
    while (count < messages.count && messages.items[count].role == HOST_RECORDER_MESSAGE_ROLE_ASSISTANT)
        count++;
    return count;
}

static host_recorder_message_list rebuild(const chain_link *last, oa_arena *arena)
{
    struct {
        OA_LIST_OF(const chain_link *);
    } way_back = {0};
    for (const chain_link *step = last; step; step = step->before)
        OA_APPEND(arena, &way_back, step);
    host_recorder_message_list messages = {0};
    for (size_t i = way_back.count; i-- > 0;)
        append_all(&messages, way_back.items[i]->added, arena);
    return messages;
}

chain_input chains_follow(chains *self, oa_str session_key, const host_recorder_turn_event *turn, oa_arena *arena)
{
    const host_recorder_turn_event_request_delta *delta = &turn->request_delta;
    bool is_start = delta->full || !delta->prev_prefix_hash.ptr;
    const chain_link *before = is_start ? NULL : find_link(self, session_key, delta->prev_prefix_hash);
    chain_link *own = OA_NEW(&self->arena, chain_link);
    *own = (chain_link){.session_key = oa_str_copy(&self->arena, session_key),
                        .prefix_hash = oa_str_copy(&self->arena, delta->prefix_hash),
                        .before = before,
                        .is_rooted = is_start || (before && before->is_rooted),
                        .was_answered = turn->response_messages.count > 0};
    remember(self, own);

    chain_input input = {.history = RECORDER_LINE_CONIFER_HISTORY_BROKEN, .messages = delta->new_messages};
    if (before && before->was_answered)
        input.echoed = count_leading_replies(delta->new_messages);
    if (!self->rebuilds) {
        if (is_start || before)
            input.history = is_start ? RECORDER_LINE_CONIFER_HISTORY_WHOLE : RECORDER_LINE_CONIFER_HISTORY_CONTINUED;
        return input;
    }
    /* A sender may count the last reply as seen, and leave it out. */
    if (before && input.echoed == 0 && delta->new_messages.count > 0)
        append_all(&own->added, before->reply, &self->arena);
    append_copies(self, &own->added, delta->new_messages, arena);
    append_copies(self, &own->reply, turn->response_messages, arena);
    input.messages = rebuild(own, arena);
    if (own->is_rooted)
        input.history = RECORDER_LINE_CONIFER_HISTORY_WHOLE;
    return input;
}

static void leave_to_the_arena(void *link)
{
    (void)link;
}

void chains_free(chains *self)
{
    tdestroy(self->tree, leave_to_the_arena);
    oa_arena_free(&self->arena);
}
