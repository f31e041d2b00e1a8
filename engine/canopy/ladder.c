#include "engine/canopy/ladder.h"

#include "engine/canopy/harness/harness.h"
#include "engine/canopy/instances.h"
#include "engine/canopy/store.h"
#include "engine/proxy/credential.h"
#include "engine/proxy/money.h"
#include "engine/proxy/upstream.h"

#include <inttypes.h>
#include <math.h>

#define MAX_BUDGET_USD 9e9

/* The Host takes any name. Without one, Codex assumes OpenAI's latest, and sends what only that understands. */
#define HOSTS_MODEL "local"

/* A rung fails with the refusal's sentence, or with OA_ERROR_INTERNAL for a malfunction. */
typedef struct climb {
    const canopy_parts *parts;
    const host_canopy_plan_request *request;
    oa_arena *arena;
    verdict *verdict;
    upstream_target target;
} climb;

#define refuse(error, ...) oa_fail((error), OA_ERROR_DENIED, __VA_ARGS__)

static bool has_budget(climb *self, oa_error *error)
{
    const host_canopy_plan_request *request = self->request;
    if (request->budget_nanousd.set)
        self->verdict->budget_nanousd = request->budget_nanousd.value;
    else if (request->budget_usd.set)
        self->verdict->budget_nanousd = llroundl((long double)request->budget_usd.value * NANOUSD_PER_USD);
    else
        return refuse(error, "every task needs a budget: give budget_usd or budget_nanousd, or --budget");
    return true;
}

static bool has_instance(climb *self, oa_error *error)
{
    canopy_registry registry;
    if (!instances_read(self->parts->home, self->arena, &registry, error))
        return false;
    const canopy_instance *found = instances_find(&registry, self->request->instance, error);
    if (found)
        self->verdict->instance = *found;
    return found != NULL;
}

static bool is_routable(climb *self, oa_error *error)
{
    const canopy_instance *instance = &self->verdict->instance;
    if (instance->enabled.set && !instance->enabled.value)
        return refuse(error, "the instance %s is disabled", instance->name.ptr);
    if (!upstream_resolve(self->parts->home, &(proxy_terms){.upstream = instance->upstream}, (oa_str){0}, self->arena,
                          &self->target, error))
        return refuse(error, "%s", error->message);
    return !self->target.is_host || self->parts->has_model ||
           refuse(error, "the upstream of %s is the Host, which has no model; start it with --model or --upstream",
                  instance->name.ptr);
}

static bool has_credentials(climb *self, oa_error *error)
{
    const canopy_instance *instance = &self->verdict->instance;
    const char *home = self->parts->home;
    oa_str secret;
    if (instance->credential.ptr && !credential_find(home, instance->credential, self->arena, &secret, error))
        return refuse(error, "the Host cannot find %s: %s", instance->credential.ptr, error->message);
    return !instance->rack_id.ptr || credential_of_rack(home, instance->rack_id, self->arena, &secret, error) ||
           refuse(error, "%s", error->message);
}

static bool is_capable(climb *self, oa_error *error)
{
    const canopy_instance *instance = &self->verdict->instance;
    const harness *agent = harness_of(instance->harness);
    if (self->target.is_host && agent->dialect == CANOPY_HARNESS_DIALECT_ANTHROPIC)
        return refuse(error, "%s speaks Anthropic's API, which the Host does not serve; give %s an upstream",
                      agent->name, instance->name.ptr);
    self->verdict->model = !instance->model.ptr && self->target.is_host ? OA_STR(HOSTS_MODEL) : instance->model;
    self->verdict->program = harness_locate(agent, instance->program, self->arena, error);
    return self->verdict->program && sandbox_works(self->parts->sandbox, error);
}

static bool has_room(climb *self, oa_error *error)
{
    const canopy_instance *instance = &self->verdict->instance;
    sql *db = journal_read(self->parts->journal);
    int64_t running = canopy_store_count_running(db, instance->name);
    if (!journal_end(db, error))
        return oa_fail(error, OA_ERROR_INTERNAL, "%s", error->message);
    return running < instance->capacity ||
           refuse(error, "%s is at its capacity of %" PRId64 "; try again once a task ends", instance->name.ptr,
                  instance->capacity);
}

/* Only the home's own proxy is probed, so no caller can aim the Host, or its credential, at another port. */
static bool reaches_proxy(climb *self, oa_error *error)
{
    proxy_link *link = &self->verdict->proxy;
    oa_opt_int port = self->request->port;
    if (!proxy_link_find(self->parts->home, self->arena, link, error))
        return refuse(error, "%s", error->message);
    return !port.set || port.value == link->address.port ||
           refuse(error, "the proxy listens on port %" PRId64 ", not %" PRId64, link->address.port, port.value);
}

static bool (*const rungs[])(climb *self, oa_error *error) = {
    [CANOPY_REFUSAL_BUDGET_MISSING] = has_budget,       [CANOPY_REFUSAL_INSTANCE_UNKNOWN] = has_instance,
    [CANOPY_REFUSAL_NOT_ROUTABLE] = is_routable,        [CANOPY_REFUSAL_CREDENTIAL_MISSING] = has_credentials,
    [CANOPY_REFUSAL_CAPABILITY_MISSING] = is_capable,   [CANOPY_REFUSAL_AT_CAPACITY] = has_room,
    [CANOPY_REFUSAL_PROXY_UNREACHABLE] = reaches_proxy,
};

static bool check_request(const host_canopy_plan_request *request, oa_error *error)
{
    double usd = request->budget_nanousd.set ? 0 : request->budget_usd.value;
    if (request->budget_nanousd.value < 0 || usd < 0)
        return oa_fail(error, OA_ERROR_INVALID, "the budget is negative");
    if (usd > MAX_BUDGET_USD)
        return oa_fail(error, OA_ERROR_INVALID, "the budget is more than nine billion dollars");
    return !request->port.set || (request->port.value >= 1 && request->port.value <= UINT16_MAX) ||
           oa_fail(error, OA_ERROR_INVALID, "port must be from 1 to 65535");
}

bool ladder_climb(const canopy_parts *parts, const host_canopy_plan_request *request, oa_arena *arena, verdict *result,
                  oa_error *error)
{
    *result = (verdict){0};
    climb self = {.parts = parts, .request = request, .arena = arena, .verdict = result};
    if (!check_request(request, error))
        return false;
    for (size_t rung = CANOPY_REFUSAL_BUDGET_MISSING; rung < OA_COUNT(rungs); rung++) {
        if (rungs[rung](&self, error))
            continue;
        result->refusal = (canopy_refusal)rung;
        result->why = oa_str_copy(arena, oa_cstr(error->message));
        return error->kind != OA_ERROR_INTERNAL;
    }
    return true;
}
