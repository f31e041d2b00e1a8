#include "engine/model/upstream/fragments.h"

#define MAX_CALLS 128

typedef struct call_piece {
    oa_opt_int index;
    oa_str id;
    oa_str name;
    oa_str arguments;
} call_piece;

static call_piece piece_of(const openai_upstream_call_fragment *fragment, oa_arena *scratch)
{
    call_piece piece = {.index = fragment->index, .id = fragment->id};
    if (!fragment->function)
        return piece;
    const oa_json *arguments = fragment->function->arguments;
    piece.name = fragment->function->name;
    piece.arguments =
        oa_json_is(arguments, OA_JSON_OBJECT) ? oa_json_text(arguments, scratch) : oa_json_string(arguments);
    return piece;
}

static bool is_whole(oa_str arguments, oa_arena *scratch)
{
    oa_error ignored;
    return oa_str_ends_with(oa_str_trim(arguments), "}") && oa_json_parse(arguments, scratch, &ignored);
}

static bool differ(oa_str known, oa_str given)
{
    return known.len > 0 && given.len > 0 && !oa_str_equal(known, given);
}

/* The latest call with the piece's index, or without one its id, or without either the latest of all. */
static partial_call *find_call(call_fragments *calls, const call_piece *piece)
{
    for (size_t i = calls->count; i-- > 0;) {
        partial_call *call = &calls->items[i];
        bool same_index = call->index.set && call->index.value == piece->index.value;
        if (piece->index.set ? same_index : oa_str_equal(call->id, piece->id) && piece->id.len > 0)
            return call;
    }
    bool belongs_to_latest = !piece->index.set && calls->count > 0;
    return belongs_to_latest ? &calls->items[calls->count - 1] : NULL;
}

/* Some servers repeat the name in each fragment, and others give every call the same index and id. */
static bool starts_another(partial_call *call, const call_piece *piece, oa_arena *scratch)
{
    if (piece->name.len == 0 || call->name.len == 0)
        return false;
    if (differ(call->name, piece->name) || differ(call->id, piece->id))
        return true;
    return oa_str_starts_with(piece->arguments, "{") && is_whole(oa_buf_str(&call->arguments), scratch);
}

bool call_fragments_add(call_fragments *calls, const openai_upstream_call_fragment *fragment, oa_arena *scratch,
                        oa_error *error)
{
    call_piece piece = piece_of(fragment, scratch);
    partial_call *call = find_call(calls, &piece);
    if (!call || starts_another(call, &piece, scratch)) {
        if (calls->count == MAX_CALLS)
            return oa_fail(error, OA_ERROR_UNAVAILABLE, "the upstream model made over %d tool calls at once",
                           MAX_CALLS);
        call = OA_PUSH(calls->arena, calls);
        *call = (partial_call){.index = piece.index, .arguments = {.arena = calls->arena}};
    }
    if (call->id.len == 0 && piece.id.len > 0)
        call->id = oa_str_copy(calls->arena, piece.id);
    if (call->name.len == 0 && piece.name.len > 0)
        call->name = oa_str_copy(calls->arena, piece.name);
    oa_buf_add(&call->arguments, piece.arguments);
    return true;
}

model_tool_call_list call_fragments_finish(call_fragments *calls, bool cut_short)
{
    model_tool_call_list finished = {0};
    for (size_t i = 0; i < calls->count; i++) {
        partial_call *call = &calls->items[i];
        oa_str arguments = oa_buf_str(&call->arguments);
        bool is_blank = oa_str_trim(arguments).len == 0;
        if ((is_blank && call->name.len == 0) || (cut_short && !is_whole(arguments, calls->arena)))
            continue;
        *OA_PUSH(calls->arena, &finished) = (model_tool_call){
            .id = call->id,
            .name = call->name.ptr ? call->name : OA_STR(""),
            .arguments = is_blank ? OA_STR("{}") : arguments,
        };
    }
    return finished;
}
