#include "engine/proxy/proxy.h"

#include "engine/base/log.h"
#include "engine/proxy/credential.h"

#include <stdlib.h>

proxy *proxy_open(const proxy_options *options, oa_error *error)
{
    proxy *self = malloc(sizeof *self);
    if (!self)
        abort();
    *self = (proxy){.home = options->home, .pool.lock = PTHREAD_MUTEX_INITIALIZER};
    clock_init(&self->clock);
    self->ledger = ledger_open(self->home, &self->clock, error);
    const rack_feed_options feeding = {.home = self->home,
                                       .clock = &self->clock,
                                       .ledger = self->ledger,
                                       .max_turns = (size_t)options->queue_turns,
                                       .hold_ms = options->hold_secs * MS_PER_SECOND};
    self->feed = self->ledger ? rack_feed_open(&feeding, error) : NULL;
    if (self->feed)
        return self;
    proxy_close(self);
    return NULL;
}

void proxy_close(proxy *self)
{
    if (!self)
        return;
    rack_feed_close(self->feed);
    ledger_close(self->ledger);
    upstream_pool_close(&self->pool);
    free(self);
}

bool proxy_issue(proxy *self, const proxy_mint_request *request, oa_arena *arena, proxy_minted_token *minted,
                 oa_error *error)
{
    const proxy_terms *terms = &request->terms;
    upstream_target target;
    oa_str write_token;
    if (request->secret.ptr && !terms->credential.ptr)
        return oa_fail(error, OA_ERROR_INVALID, "a secret needs a `credential` that says where it comes from");
    if (!upstream_resolve(self->home, terms, request->secret, arena, &target, error)) {
        error->kind = OA_ERROR_INVALID;
        return false;
    }
    return (!terms->rack_id.ptr || credential_of_rack(self->home, terms->rack_id, arena, &write_token, error)) &&
           ledger_mint(self->ledger, request, arena, minted, error);
}

bool proxy_retire(proxy *self, oa_str id, oa_arena *arena, proxy_account *account, oa_error *error)
{
    if (!ledger_revoke(self->ledger, id, arena, account, error))
        return false;
    rack_feed_drain(self->feed, id);
    return true;
}

bool proxy_tend(proxy *self)
{
    oa_error error;
    size_t live;
    if (!ledger_tend(self->ledger, &live, &error))
        log_error("%s", error.message);
    return live > 0 || rack_feed_queued(self->feed) > 0;
}
