/* What the user keeps under an id of its own: saved views, recall packs, workspaces and annotations. */
#ifndef ENGINE_ARCHIVE_USER_SHELF_H
#define ENGINE_ARCHIVE_USER_SHELF_H

#include "engine/archive/query/query.h"
#include "engine/archive/user/assertions.h"

/* One that is not there is OA_ERROR_NOT_FOUND. */
bool shelf_get(archive *store, search_assertion_kind kind, oa_str id, oa_arena *arena, assertion *out, oa_error *error);

bool shelf_list(archive *store, search_assertion_kind kind, oa_arena *arena, assertion_list *out, oa_error *error);
bool shelf_delete(archive *store, search_assertion_kind kind, oa_str id, oa_arena *arena, annotations_mutation *out,
                  oa_error *error);

/* A query that could not be run is refused. */
bool shelf_save_view(archive *store, const annotations_saved_view_request *request, oa_arena *arena,
                     annotations_mutation *out, query_error *error);
bool shelf_save_pack(archive *store, const annotations_recall_pack_request *request, oa_arena *arena,
                     annotations_mutation *out, oa_error *error);
bool shelf_save_workspace(archive *store, const annotations_workspace_request *request, oa_arena *arena,
                          annotations_mutation *out, oa_error *error);

annotations_saved_view shelf_view_of(const assertion *stored, oa_arena *arena);
annotations_recall_pack shelf_pack_of(const assertion *stored, oa_arena *arena);
annotations_workspace shelf_workspace_of(const assertion *stored, oa_arena *arena);

#endif
