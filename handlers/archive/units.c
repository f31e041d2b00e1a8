/* Queries for units and claims, completions, and references. */
#include "handlers/archive/units.h"

#include "engine/archive/find/semantic.h"
#include "engine/archive/query/complete.h"
#include "engine/archive/query/refs.h"
#include "engine/archive/query/units.h"
#include "engine/archive/user/claims.h"
#include "handlers/archive/refusal.h"
#include "handlers/handlers.h"
#include "search_server.h"
#include "units_server.h"

static const char *const claim_lists[] = {"kind", "status", NULL};
static const char *const filter_lists[] = {
    "origin",          "tag",      "exclude_tag",  "repo",   "has_type",
    "referenced_path", "tool",     "exclude_tool", "action", "exclude_action",
    "exclude_origin",  "provider", NULL,
};

void units_configure(void *context, const oa_operation *operation, oa_hooks *hooks)
{
    (void)context;
    if (operation == &search_list_assertion_claims_operation)
        hooks->comma_lists = claim_lists;
    if (operation == &search_query_units_operation || operation == &search_search_sessions_operation)
        hooks->comma_lists = filter_lists;
}

/* Whatever else was sent is taken for a filter, so that a misspelt one is refused and not ignored. */
static units_filter_list filters_of(const search_query_units_call *call, oa_str_list sent)
{
    units_filter_list filters = {0};
    for (size_t i = 0; i < sent.count; i++) {
        oa_str name = sent.items[i];
        bool is_repeat = oa_str_list_contains((oa_str_list){.items = sent.items, .count = i}, name);
        if (!is_repeat && !oa_str_is(name, "expression") && !oa_str_is(name, "limit") && !oa_str_is(name, "offset"))
            OA_APPEND(call->arena, &filters, {name, oa_exchange_query(call->exchange, name.ptr)});
    }
    return filters;
}

int search_query_units(search_query_units_call *call)
{
    oa_str_list sent = oa_exchange_query_names(call->exchange);
    if (call->continuation.ptr && sent.count > 1)
        return archive_refuse_as(call->exchange, 400, "invalid_continuation",
                                 OA_STR("a continuation holds the whole query: send it alone"), OA_STR("continuation"));
    units_request request = {
        .continuation = call->continuation,
        .expression = call->expression,
        .filters = filters_of(call, sent),
        .limit = call->limit,
        .offset = call->offset,
        .find_near = semantic_find_near,
        .near_context = host_of(call)->semantic,
    };
    search_query_units_reply page;
    query_error error;
    if (!units_query(host_of(call)->archive, &request, call->arena, &page, &error))
        return archive_refuse_query(call->exchange, &error);
    return search_query_units_ok(call, &page);
}

int search_list_assertion_claims(search_list_assertion_claims_call *call)
{
    claims_request request = {
        .target_ref = call->target_ref,
        .scope_ref = call->scope_ref,
        .kinds = call->kind,
        .statuses = call->status,
        .inject = call->context_inject,
        .limit = call->limit,
    };
    search_assertion_claim_list_payload claims;
    if (!claims_list(host_of(call)->archive, &request, call->arena, &claims, &call->error))
        return reply_error(call);
    return search_list_assertion_claims_ok(call, &claims);
}

int units_complete_query(units_complete_query_call *call)
{
    units_completion_reply reply = {
        .query_completions = {
            .kind = call->kind, .incomplete = call->incomplete, .unit = call->unit, .field = call->field}};
    if (!query_complete(host_of(call)->archive, &reply.query_completions, call->arena, &call->error))
        return reply_error(call);
    return units_complete_query_ok(call, &reply);
}

int units_resolve_ref(units_resolve_ref_call *call)
{
    units_resolution resolution;
    if (!refs_resolve(host_of(call)->archive, call->ref, call->arena, &resolution, &call->error))
        return reply_error(call);
    return units_resolve_ref_ok(call, &resolution);
}
