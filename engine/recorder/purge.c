/* A purge is written down as the token is voided, so that whatever stops it halfway, the Host finishes it later. */
#include "engine/recorder/internal.h"
#include "engine/text/text.h"

#define MAX_SUGGESTIONS 3

static host_recorder_purge_act empty_act(const rack_slot *slot, oa_str by)
{
    return (host_recorder_purge_act){
        .verb = HOST_RECORDER_PURGE_ACT_VERB_PURGE,
        .target = slot->rack.id,
        .by = by,
        .outcome = HOST_RECORDER_PURGE_ACT_OUTCOME_REFUSED,
        .reason = HOST_RECORDER_PURGE_ACT_REASON_EMPTY,
    };
}

static bool void_token(recorder *self, rack_slot *slot, oa_str by, oa_error *error)
{
    slot->grant.rack_id = slot->rack.id;
    slot->grant.token_hash = (oa_str){0};
    slot->grant.purging_by = by;
    sql *db = journal_write(self->options.journal);
    grant_store_save(db, &slot->grant);
    return journal_end(db, error);
}

static bool shred(recorder *self, rack_slot *slot, host_recorder_purge_act *act, oa_error *error)
{
    bool had_store = rack_has_store(&slot->rack), had_key;
    int64_t size = rack_size(&slot->rack);
    if (!rack_shred(&slot->rack, &had_key, error))
        return false;
    *act = empty_act(slot, slot->grant.purging_by);
    if (had_store || had_key) {
        act->outcome = HOST_RECORDER_PURGE_ACT_OUTCOME_OK;
        act->reason = 0;
        act->bytes_freed = oa_some_int(size);
        act->key_discarded = oa_some_bool(had_key);
    }
    slot->setback.kind = OA_ERROR_NONE;
    slot->grant.purging_by = (oa_str){0};
    sql *db = journal_write(self->options.journal);
    grant_store_save(db, &slot->grant);
    journal_record(db, act->reason ? "rack.purge_refused" : "rack.purged", act->target,
                   &host_recorder_purge_act_descriptor, act);
    return journal_end(db, error);
}

bool recorder_finish_purge(recorder *self, rack_slot *slot, oa_error *error)
{
    host_recorder_purge_act act;
    return !slot->grant.purging_by.ptr || (rack_lock(&slot->rack, error) && shred(self, slot, &act, error));
}

bool recorder_purge(recorder *self, oa_str rack_id, oa_str by, oa_arena *arena, host_recorder_purge_act *act,
                    oa_error *error)
{
    rack_slot *slot = recorder_take(self, rack_id, arena, error);
    if (!slot)
        return false;
    bool is_known = slot->grant.rack_id.ptr || rack_has_store(&slot->rack) ||
                    oa_fail(error, OA_ERROR_NOT_FOUND, "%s has no grant and no store", slot->rack.id.ptr);
    bool purged =
        is_known && rack_lock(&slot->rack, error) && void_token(self, slot, by, error) && shred(self, slot, act, error);
    recorder_release(slot);
    return purged;
}

oa_str_list recorder_suggest(recorder *self, oa_str rack_id, oa_arena *arena)
{
    oa_str_list nearest = {0};
    rack_grant_list grants;
    oa_error error;
    bool listed = grant_store_list(self->options.journal, arena, &grants, &error);
    while (listed && nearest.count < MAX_SUGGESTIONS) {
        oa_str_list others = {0};
        for (size_t i = 0; i < grants.count; i++) {
            if (!oa_str_list_contains(nearest, grants.items[i].rack_id))
                OA_APPEND(arena, &others, grants.items[i].rack_id);
        }
        oa_str next = text_nearest(rack_id, others);
        if (!next.ptr)
            break;
        OA_APPEND(arena, &nearest, next);
    }
    return nearest;
}
