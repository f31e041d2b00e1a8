/* The surfaces by name, and the steps that each kind of request takes. */
#include "engine/observe/inquiry.h"

typedef struct registered_surface {
    const surface *definition;
    void *context;
} registered_surface;

struct observe {
    oa_arena arena;
    wall_clock *clock;
    int64_t deadline_ms;
    OA_LIST_OF(registered_surface);
};

observe *observe_open(wall_clock *clock, int64_t deadline_ms)
{
    oa_arena arena = {0};
    observe *self = OA_NEW(&arena, observe);
    *self = (observe){.arena = arena, .clock = clock, .deadline_ms = deadline_ms};
    return self;
}

void observe_close(observe *self)
{
    if (!self)
        return;
    oa_arena arena = self->arena;
    oa_arena_free(&arena);
}

void observe_register(observe *self, const surface *definition, void *context)
{
    OA_APPEND(&self->arena, self, {definition, context});
}

host_observe_envelope observe_list_surfaces(const observe *self, oa_arena *arena)
{
    observe_catalog catalog = {0};
    for (size_t i = 0; i < self->count; i++)
        OA_APPEND(arena, &catalog, surface_catalog_entry(self->items[i].definition, arena));
    return (host_observe_envelope){
        .data = observe_catalog_to_json(&catalog, arena),
        .meta.row_count = oa_some_int((int64_t)catalog.count),
    };
}

static void choose_surface(inquiry *asked, registered_surface chosen)
{
    host_observe_envelope_meta *meta = &asked->envelope.meta;
    asked->surface = chosen.definition;
    asked->surface_context = chosen.context;
    meta->surface = oa_cstr(chosen.definition->name);
    meta->freshness = OA_NEW(asked->arena, host_observe_envelope_meta_freshness);
    meta->freshness->schema_version = oa_some_int(chosen.definition->schema_version);
}

static bool begin(const observe *self, const observe_request *request, inquiry *asked)
{
    *asked = (inquiry){
        .request = request,
        .arena = request->arena,
        .now = clock_now(self->clock),
        .deadline = clock_steady() + self->deadline_ms,
        .sql.arena = request->arena,
    };
    oa_str name = request->surface.ptr ? request->surface : OA_STR(OBSERVE_DEFAULT_SURFACE);
    oa_str_list known = {0};
    for (size_t i = 0; i < self->count; i++) {
        if (oa_str_is(name, self->items[i].definition->name)) {
            choose_surface(asked, self->items[i]);
            return true;
        }
        OA_APPEND(request->arena, &known, oa_cstr(self->items[i].definition->name));
    }
    return inquiry_fail_unknown(asked, OBSERVE_CODE_UNKNOWN_SURFACE, "surface", name, known);
}

host_observe_envelope observe_describe(const observe *self, const observe_request *request)
{
    inquiry asked;
    if (begin(self, request, &asked)) {
        observe_document document = surface_document(asked.surface, request->arena);
        asked.envelope.data = observe_document_to_json(&document, request->arena);
    }
    return asked.envelope;
}

static void answer(inquiry *asked, bool verified)
{
    if (!inquiry_compile(asked))
        return;
    host_observe_envelope_meta *meta = &asked->envelope.meta;
    meta->query_echo = observe_query_to_json(&asked->query, asked->arena);
    meta->compiled_query = oa_buf_str(&asked->sql);
    if (inquiry_execute(asked))
        meta->verified = oa_some_bool(verified);
}

host_observe_envelope observe_run_query(const observe *self, const observe_request *request, const oa_json *query)
{
    inquiry asked;
    if (begin(self, request, &asked) && inquiry_read(&asked, query))
        answer(&asked, false);
    return asked.envelope;
}

host_observe_envelope observe_ask(const observe *self, const observe_request *request, oa_str question,
                                  const oa_json *params)
{
    inquiry asked;
    if (begin(self, request, &asked) && inquiry_pose(&asked, question, params))
        answer(&asked, true);
    return asked.envelope;
}

observe_meta_details observe_details_of(const host_observe_envelope *envelope, oa_arena *arena)
{
    const oa_json *meta =
        host_observe_envelope_meta_to_json(&(host_observe_envelope_meta){.extra = envelope->meta.extra}, arena);
    observe_meta_details details;
    oa_error absent;
    return observe_meta_details_from_json(meta, arena, &details, &absent) ? details : (observe_meta_details){0};
}
