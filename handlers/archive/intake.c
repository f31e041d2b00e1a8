/* Bringing conversations into the archive, and saying where they came from. */
#include "engine/archive/import/census.h"
#include "engine/archive/import/import.h"
#include "engine/archive/import/watcher.h"
#include "engine/archive/read/names.h"
#include "handlers/archive/refusal.h"
#include "handlers/handlers.h"
#include "intake_server.h"

int intake_ingest(intake_ingest_call *call)
{
    intake_accepted accepted;
    oa_str field = OA_STR("path");
    if (oa_str_trim(call->body.path).len == 0)
        return archive_refuse_as(call->exchange, 400, "missing_path", OA_STR("name a file in the inbox"), field);
    if (watcher_ingest(host_of(call)->watcher, call->body.path, call->arena, &accepted, &call->error))
        return intake_ingest_accepted(call, &accepted);
    oa_str detail = oa_cstr(call->error.message);
    if (call->error.kind == OA_ERROR_NOT_FOUND)
        return archive_refuse_as(call->exchange, 400, "path_not_found", detail, field);
    if (call->error.kind == OA_ERROR_INVALID)
        return archive_refuse_as(call->exchange, 415, "unsupported_import_source", detail, field);
    return reply_error(call);
}

int intake_get_operation(intake_get_operation_call *call)
{
    intake_operation operation;
    if (!watcher_find_operation(host_of(call)->watcher, call->operation_id, call->arena, &operation, &call->error))
        return reply_error(call);
    return intake_get_operation_ok(call, &operation);
}

int intake_rebuild_index(intake_rebuild_index_call *call)
{
    intake_rebuilt rebuilt = {0};
    if (!import_rebuild(host_of(call)->archive, (import_progress){0}, call->arena, &rebuilt.report, &call->error))
        return reply_error(call);
    return intake_rebuild_index_ok(call, &rebuilt);
}

int intake_get_status(intake_get_status_call *call)
{
    archive *store = host_of(call)->archive;
    sql *db = archive_read(store);
    intake_status status = census_status(store, db, call->arena);
    status.catchup = watcher_catchup(host_of(call)->watcher);
    return archive_end(store, db, &call->error) ? intake_get_status_ok(call, &status) : reply_error(call);
}

int intake_list_sources(intake_list_sources_call *call)
{
    archive *store = host_of(call)->archive;
    sql *db = archive_read(store);
    int64_t limit = call->limit.set ? call->limit.value : CENSUS_DEFAULT_PAGE;
    intake_sources sources = census_sources(store, db, limit, call->offset.value, call->arena);
    return archive_end(store, db, &call->error) ? intake_list_sources_ok(call, &sources) : reply_error(call);
}

int intake_get_provenance(intake_get_provenance_call *call)
{
    archive *store = host_of(call)->archive;
    sql *db = archive_read(store);
    bool includes_raw = call->include_raw == INTAKE_SWITCH_1 || call->include_raw == INTAKE_SWITCH_TRUE;
    session_name session;
    intake_provenance provenance = {0};
    if (names_find_session(db, call->session_id, call->arena, &session))
        provenance = census_provenance(db, session.id, includes_raw, call->arena);
    return archive_end(store, db, &call->error) ? intake_get_provenance_ok(call, &provenance) : reply_error(call);
}
