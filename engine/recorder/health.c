/* The review of the racks. Health is found by trying what the next batch will need, never remembered from arming. */
#include "engine/recorder/internal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/statvfs.h>

#define DEGRADED_FOR_MS MS_PER_HOUR
#define HEALTH(name) HOST_RECORDER_RACK_LIST_RACKS_ITEM_HEALTH_##name

typedef host_recorder_rack_list_racks_item rack_row;

bool recorder_has_room(const recorder *self, const rack *target, oa_error *error)
{
    oa_opt_int setting = self->options.min_free_bytes;
    int64_t wanted = setting.set ? setting.value : RECORDER_DEFAULT_MIN_FREE_BYTES;
    struct statvfs disk;
    if (statvfs(target->path, &disk) != 0)
        return oa_fail_errno(error, "cannot measure the disk of %s", target->path);
    int64_t free_bytes = (int64_t)(disk.f_bavail * disk.f_frsize);
    return free_bytes >= wanted ||
           oa_fail(error, OA_ERROR_UNAVAILABLE,
                   "the disk has %" PRId64 " bytes free, and min_free_bytes under [recorder] asks for %" PRId64,
                   free_bytes, wanted);
}

static void add_totals(rack_row *row, const store_totals *totals)
{
    row->turns = oa_some_int(totals->turns);
    row->gaps = oa_some_int(totals->gaps);
    row->oldest_ts_ms = totals->oldest_ts_ms;
    row->oldest_ts_ms_is_null = !totals->oldest_ts_ms.set;
    row->newest_ts_ms = totals->newest_ts_ms;
    row->newest_ts_ms_is_null = !totals->newest_ts_ms.set;
    row->last_ingest_ms = totals->last_arrival_ms;
    row->last_ingest_ms_is_null = !totals->last_arrival_ms.set;
}

/* On a connection of its own, so that it holds up no batch, and works while another Host is the writer. */
static bool count_events(const recorder *self, oa_str rack_id, oa_arena *arena, store_totals *totals, oa_error *error)
{
    rack counted = rack_at(self->options.home, rack_id, arena);
    *totals = (store_totals){0};
    if (!rack_has_store(&counted))
        return true;
    store file = store_open(counted.path, false, NULL);
    *totals = store_count(&file);
    bool succeeded = store_settle(&file, error);
    store_close(&file);
    return succeeded;
}

static rack_fault find_fault(const recorder *self, rack_slot *slot, const redactor *secrets, oa_error *why)
{
    if (!rack_open_to_write(&slot->rack, why))
        return slot->rack.fault;
    if (!redactor_is_whole(secrets, why))
        return RACK_FAULT(REDACTOR_UNAVAILABLE);
    if (!recorder_has_room(self, &slot->rack, why))
        return RACK_FAULT(DISK_LOW);
    *why = slot->setback;
    if (why->kind == OA_ERROR_NONE)
        return 0;
    return why->kind == OA_ERROR_BUSY ? RACK_FAULT(STORE_LOCKED) : RACK_FAULT(STORE_OPEN_FAILED);
}

static rack_row describe_held(const recorder *self, rack_slot *slot, const redactor *secrets, oa_error *why)
{
    const rack_grant *grant = &slot->grant;
    rack_row row = {
        .rack_id = slot->rack.id,
        .armed = grant->armed_ms.set,
        .policy = {.days = oa_some_int(grant->terms.days), .max_bytes = oa_some_int(grant->terms.max_bytes)},
        .health = HEALTH(OFF),
        .armed_ms = grant->armed_ms,
        .armed_ms_is_null = !grant->armed_ms.set,
    };
    if (row.armed && !grant->token_hash.ptr) {
        oa_error_set(why, OA_ERROR_CONFLICT, "a purge voided its write token: arm it again for a new one");
    } else if (row.armed) {
        row.broken_reason = find_fault(self, slot, secrets, why);
        row.health = row.broken_reason ? HEALTH(BROKEN) : HEALTH(RECORDING);
    }
    row.size_bytes = rack_size(&slot->rack);
    return row;
}

static void weigh_contents(const recorder *self, rack_row *row, oa_arena *arena, oa_error *why)
{
    store_totals totals;
    oa_error unreadable;
    bool counted = count_events(self, row->rack_id, arena, &totals, &unreadable);
    if (counted)
        add_totals(row, &totals);
    if (row->health != HEALTH(RECORDING))
        return;
    if (!counted) {
        row->health = HEALTH(BROKEN);
        row->broken_reason = RACK_FAULT(STORE_OPEN_FAILED);
        *why = unreadable;
    } else if (totals.last_loss_ms.set &&
               totals.last_loss_ms.value > clock_now(self->options.clock) - DEGRADED_FOR_MS) {
        row->health = HEALTH(DEGRADED);
        oa_error_set(why, OA_ERROR_UNAVAILABLE, "turns were lost in the last hour");
    }
}

static bool describe(recorder *self, oa_str rack_id, const redactor *secrets, oa_arena *arena, rack_row *row,
                     oa_error *error)
{
    rack_slot *slot = recorder_take(self, rack_id, arena, error);
    if (!slot)
        return false;
    oa_error why = {0};
    *row = describe_held(self, slot, secrets, &why);
    recorder_rack_notes notes = {.tool_io_full = slot->grant.terms.tool_io_full};
    recorder_release(slot);

    weigh_contents(self, row, arena, &why);
    if (why.kind != OA_ERROR_NONE)
        notes.detail = oa_cstr(why.message);
    oa_json_map_extend(&row->extra, recorder_rack_notes_to_json(&notes, arena), arena);
    return true;
}

static int by_text(const void *a, const void *b)
{
    return oa_str_compare(*(const oa_str *)a, *(const oa_str *)b);
}

/* Those that are armed, or have a store. */
static bool list_ids(const recorder *self, oa_arena *arena, oa_str_list *ids, oa_error *error)
{
    rack_grant_list grants;
    if (!rack_list_stored(self->options.home, arena, ids, error) ||
        !grant_store_list(self->options.journal, arena, &grants, error))
        return false;
    for (size_t i = 0; i < grants.count; i++) {
        if (grants.items[i].armed_ms.set && !oa_str_list_contains(*ids, grants.items[i].rack_id))
            OA_APPEND(arena, ids, grants.items[i].rack_id);
    }
    if (ids->count > 1)
        qsort(ids->items, ids->count, sizeof(oa_str), by_text);
    return true;
}

bool recorder_list(recorder *self, oa_arena *arena, host_recorder_rack_list *list, oa_error *error)
{
    *list = (host_recorder_rack_list){0};
    oa_str_list ids;
    redactor *secrets = redactor_new(self->rules, self->options.home, (oa_str_list){0});
    bool listed = list_ids(self, arena, &ids, error);
    for (size_t i = 0; listed && i < ids.count; i++)
        listed = describe(self, ids.items[i], secrets, arena, OA_PUSH(arena, &list->racks), error);
    redactor_free(secrets);
    return listed;
}
