#include "engine/recorder/reader.h"

static bool has_failed(const rack_reader *self)
{
    return self->failure.kind != OA_ERROR_NONE;
}

void reader_open(rack_reader *self, const char *home, oa_str rack_id, store_filter filter, oa_arena *arena)
{
    *self = (rack_reader){.source = rack_at(home, rack_id, arena), .filter = filter};
    oa_error error;
    if (!rack_open_to_read(&self->source, &error)) {
        self->failure = error;
        return;
    }
    self->last_id = store_last_id(&self->source.store);
    store_settle(&self->source.store, &self->failure);
}

static bool turn_page(rack_reader *self)
{
    if (has_failed(self) || self->after_id >= self->last_id)
        return false;
    oa_arena_reset(&self->page_arena);
    self->page = store_page(&self->source.store, self->after_id, self->filter, &self->page_arena);
    self->position = 0;
    store_settle(&self->source.store, &self->failure);
    if (self->page.count == 0)
        return false;
    int64_t reached = self->page.items[self->page.count - 1].id;
    self->after_id = reached > self->after_id ? reached : self->last_id; /* only damage leads back */
    return true;
}

const stored_event *reader_next(rack_reader *self)
{
    while (self->position < self->page.count || turn_page(self)) {
        const stored_event *event = &self->page.items[self->position++];
        if (!event->damaged)
            return event;
        self->damaged++;
    }
    return NULL;
}

bool reader_turn(rack_reader *self, const stored_event *event, host_recorder_turn_event *turn)
{
    oa_error error;
    if (!event->turn.ptr)
        return false;
    bool decoded = host_recorder_turn_event_decode(event->turn, &self->page_arena, turn, &error);
    self->damaged += !decoded;
    return decoded;
}

void reader_verify(rack_reader *self)
{
    if (has_failed(self))
        return;
    store_verify(&self->source.store, &self->page_arena);
    store_settle(&self->source.store, &self->failure);
}

bool reader_close(rack_reader *self, oa_error *error)
{
    rack_close(&self->source);
    oa_arena_free(&self->page_arena);
    if (has_failed(self))
        return oa_fail(error, self->failure.kind, "%s", self->failure.message);
    return self->damaged == 0 || oa_fail(error, OA_ERROR_UNAVAILABLE,
                                         "%s is damaged: %zu of its events changed after sealing, and %s left out",
                                         self->source.id.ptr, self->damaged, self->damaged == 1 ? "is" : "are");
}
