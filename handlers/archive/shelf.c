/* What the user keeps under an id: saved views, recall packs, workspaces and annotations. */
#include "engine/archive/user/shelf.h"
#include "annotations_server.h"
#include "engine/archive/user/notes.h"
#include "handlers/archive/mutation.h"
#include "handlers/archive/refusal.h"

static int delete_one(oa_exchange *exchange, search_assertion_kind kind, oa_str id, oa_arena *arena)
{
    annotations_mutation outcome;
    oa_error error;
    if (!shelf_delete(engine_of_exchange(exchange)->archive, kind, id, arena, &outcome, &error))
        return reply_failure(exchange, &error);
    return reply_mutation(exchange, &outcome);
}

int annotations_get_annotation(annotations_get_annotation_call *call)
{
    assertion stored;
    if (!shelf_get(host_of(call)->archive, ASSERTION_KIND(ANNOTATION), call->id, call->arena, &stored, &call->error))
        return reply_error(call);
    annotations_annotation note = notes_annotation_of(&stored, call->arena);
    return annotations_get_annotation_ok(call, &note);
}

int annotations_delete_annotation(annotations_delete_annotation_call *call)
{
    return delete_one(call->exchange, ASSERTION_KIND(ANNOTATION), call->id, call->arena);
}

int annotations_list_saved_views(annotations_list_saved_views_call *call)
{
    assertion_list stored;
    if (!shelf_list(host_of(call)->archive, ASSERTION_KIND(SAVED_QUERY), call->arena, &stored, &call->error))
        return reply_error(call);
    annotations_saved_view_list views = {.total = (int64_t)stored.count};
    for (size_t i = 0; i < stored.count; i++)
        OA_APPEND(call->arena, &views.items, shelf_view_of(&stored.items[i], call->arena));
    return annotations_list_saved_views_ok(call, &views);
}

int annotations_save_saved_view(annotations_save_saved_view_call *call)
{
    annotations_mutation outcome;
    query_error error;
    if (!shelf_save_view(host_of(call)->archive, &call->body, call->arena, &outcome, &error))
        return archive_refuse_query(call->exchange, &error);
    return reply_mutation(call->exchange, &outcome);
}

int annotations_get_saved_view(annotations_get_saved_view_call *call)
{
    assertion stored;
    if (!shelf_get(host_of(call)->archive, ASSERTION_KIND(SAVED_QUERY), call->id, call->arena, &stored, &call->error))
        return reply_error(call);
    annotations_saved_view view = shelf_view_of(&stored, call->arena);
    return annotations_get_saved_view_ok(call, &view);
}

int annotations_delete_saved_view(annotations_delete_saved_view_call *call)
{
    return delete_one(call->exchange, ASSERTION_KIND(SAVED_QUERY), call->id, call->arena);
}

int annotations_list_recall_packs(annotations_list_recall_packs_call *call)
{
    assertion_list stored;
    if (!shelf_list(host_of(call)->archive, ASSERTION_KIND(RECALL_PACK), call->arena, &stored, &call->error))
        return reply_error(call);
    annotations_recall_pack_list packs = {.total = (int64_t)stored.count};
    for (size_t i = 0; i < stored.count; i++)
        OA_APPEND(call->arena, &packs.items, shelf_pack_of(&stored.items[i], call->arena));
    return annotations_list_recall_packs_ok(call, &packs);
}

int annotations_save_recall_pack(annotations_save_recall_pack_call *call)
{
    annotations_mutation outcome;
    if (!shelf_save_pack(host_of(call)->archive, &call->body, call->arena, &outcome, &call->error))
        return reply_error(call);
    return reply_mutation(call->exchange, &outcome);
}

int annotations_get_recall_pack(annotations_get_recall_pack_call *call)
{
    assertion stored;
    if (!shelf_get(host_of(call)->archive, ASSERTION_KIND(RECALL_PACK), call->id, call->arena, &stored, &call->error))
        return reply_error(call);
    annotations_recall_pack pack = shelf_pack_of(&stored, call->arena);
    return annotations_get_recall_pack_ok(call, &pack);
}

int annotations_delete_recall_pack(annotations_delete_recall_pack_call *call)
{
    return delete_one(call->exchange, ASSERTION_KIND(RECALL_PACK), call->id, call->arena);
}

int annotations_list_workspaces(annotations_list_workspaces_call *call)
{
    assertion_list stored;
    if (!shelf_list(host_of(call)->archive, ASSERTION_KIND(WORKSPACE_NOTE), call->arena, &stored, &call->error))
        return reply_error(call);
    annotations_workspace_list workspaces = {.total = (int64_t)stored.count};
    for (size_t i = 0; i < stored.count; i++)
        OA_APPEND(call->arena, &workspaces.items, shelf_workspace_of(&stored.items[i], call->arena));
    return annotations_list_workspaces_ok(call, &workspaces);
}

int annotations_save_workspace(annotations_save_workspace_call *call)
{
    annotations_mutation outcome;
    if (!shelf_save_workspace(host_of(call)->archive, &call->body, call->arena, &outcome, &call->error))
        return reply_error(call);
    return reply_mutation(call->exchange, &outcome);
}

int annotations_get_workspace(annotations_get_workspace_call *call)
{
    assertion stored;
    if (!shelf_get(host_of(call)->archive, ASSERTION_KIND(WORKSPACE_NOTE), call->id, call->arena, &stored,
                   &call->error))
        return reply_error(call);
    annotations_workspace workspace = shelf_workspace_of(&stored, call->arena);
    return annotations_get_workspace_ok(call, &workspace);
}

int annotations_delete_workspace(annotations_delete_workspace_call *call)
{
    return delete_one(call->exchange, ASSERTION_KIND(WORKSPACE_NOTE), call->id, call->arena);
}
