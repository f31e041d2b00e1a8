#include "engine/proxy/ledger.h"

#include "engine/base/log.h"
#include "engine/base/secret.h"
#include "engine/proxy/money.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

#define GLANCE_MS 100
#define REVOKE_PATIENCE_MS (5 * MS_PER_SECOND)

typedef struct kept_secret {
    oa_arena arena;
    oa_str account;
    oa_str secret;
    struct kept_secret *next;
} kept_secret;

struct ledger {
    wall_clock *clock;
    account_store *store;
    pthread_mutex_t lock;
    pthread_cond_t settled;
    hold *holds;
    kept_secret *secrets;
};

static int64_t add_capped(int64_t a, int64_t b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

static void charge_unreported(proxy_account *account, int64_t nanousd)
{
    account->spent_nanousd = add_capped(account->spent_nanousd, nanousd);
    account->unreported_nanousd = add_capped(account->unreported_nanousd, nanousd);
}

static bool recover(ledger *self, oa_error *error)
{
    oa_arena arena = {0};
    proxy_account_list accounts;
    bool recovered = account_store_list(self->store, false, &arena, &accounts, error);
    for (size_t i = 0; recovered && i < accounts.count; i++) {
        proxy_account *account = &accounts.items[i];
        charge_unreported(account, account->reserved_nanousd);
        account->reserved_nanousd = 0;
        recovered = account_store_save(self->store, account, 0, error);
    }
    oa_arena_free(&arena);
    return recovered;
}

ledger *ledger_open(const char *home, wall_clock *clock, oa_error *error)
{
    ledger *self = malloc(sizeof *self);
    if (!self)
        abort();
    *self = (ledger){.clock = clock,
                     .store = account_store_open(home, error),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .settled = PTHREAD_COND_INITIALIZER};
    if (self->store && recover(self, error))
        return self;
    ledger_close(self);
    return NULL;
}

static kept_secret **find_secret(ledger *self, oa_str id)
{
    kept_secret **place = &self->secrets;
    while (*place && !oa_str_equal((*place)->account, id))
        place = &(*place)->next;
    return place;
}

static void forget_secret(kept_secret **place)
{
    if (!*place)
        return;
    oa_arena arena = (*place)->arena;
    *place = (*place)->next;
    oa_arena_free(&arena);
}

static void keep_secret(ledger *self, oa_str id, oa_str secret)
{
    oa_arena arena = {0};
    kept_secret *kept = OA_NEW(&arena, kept_secret);
    kept->account = oa_str_copy(&arena, id);
    kept->secret = oa_str_copy(&arena, secret);
    kept->arena = arena;
    kept->next = self->secrets;
    self->secrets = kept;
}

void ledger_close(ledger *self)
{
    if (!self)
        return;
    while (self->secrets)
        forget_secret(&self->secrets);
    account_store_close(self->store);
    free(self);
}

bool ledger_mint(ledger *self, const proxy_mint_request *request, oa_arena *arena, proxy_minted_token *minted,
                 oa_error *error)
{
    proxy_account account = {
        .terms = request->terms, .state = PROXY_ACCOUNT_STATE_LIVE, .minted_ms = clock_now(self->clock)};
    oa_str token = oa_str_format(arena, LEDGER_TOKEN_PREFIX "%s", secret_new(arena).ptr);
    pthread_mutex_lock(&self->lock);
    bool added = account_store_add(self->store, &account, sha256_hex(token, arena), arena, error);
    if (added && request->secret.ptr)
        keep_secret(self, account.id, request->secret);
    pthread_mutex_unlock(&self->lock);
    *minted = (proxy_minted_token){.id = account.id, .token = token};
    return added && account_store_flush(self->store, error);
}

oa_str ledger_secret(ledger *self, oa_str id, oa_arena *arena)
{
    pthread_mutex_lock(&self->lock);
    const kept_secret *kept = *find_secret(self, id);
    oa_str secret = kept ? oa_str_copy(arena, kept->secret) : (oa_str){0};
    pthread_mutex_unlock(&self->lock);
    return secret;
}

static proxy_account_state state_now(const ledger *self, const proxy_account *account)
{
    oa_opt_int lifetime = account->terms.lifetime_secs;
    bool is_over = lifetime.set && clock_now(self->clock) >= account->minted_ms + lifetime.value * MS_PER_SECOND;
    return account->state == PROXY_ACCOUNT_STATE_LIVE && is_over ? PROXY_ACCOUNT_STATE_EXPIRED : account->state;
}

static bool check_live(const ledger *self, const proxy_account *account, oa_error *error)
{
    proxy_account_state state = state_now(self, account);
    return state == PROXY_ACCOUNT_STATE_LIVE ||
           oa_fail(error, OA_ERROR_UNAUTHENTICATED, "this token is %s", proxy_account_state_name(state).ptr);
}

bool ledger_authenticate(ledger *self, oa_str token, oa_arena *arena, proxy_account *account, oa_error *error)
{
    oa_str hash = sha256_hex(token.ptr ? token : OA_STR(""), arena);
    pthread_mutex_lock(&self->lock);
    bool found = account_store_find(self->store, hash, arena, account, error);
    pthread_mutex_unlock(&self->lock);
    if (!found && error->kind == OA_ERROR_NOT_FOUND)
        return oa_fail(error, OA_ERROR_UNAUTHENTICATED,
                       "the API key must be a token that this proxy issued; `conifer record` gives a command one");
    return found && check_live(self, account, error);
}

bool ledger_get(ledger *self, oa_str id, oa_arena *arena, proxy_account *account, oa_error *error)
{
    pthread_mutex_lock(&self->lock);
    bool found = account_store_get(self->store, id, arena, account, error);
    pthread_mutex_unlock(&self->lock);
    return found;
}

bool ledger_list(ledger *self, bool all, oa_arena *arena, proxy_account_list *accounts, oa_error *error)
{
    pthread_mutex_lock(&self->lock);
    bool listed = account_store_list(self->store, all, arena, accounts, error);
    pthread_mutex_unlock(&self->lock);
    return listed;
}

static bool has_calls(const ledger *self, oa_str id)
{
    for (const hold *call = self->holds; call; call = call->next)
        if (oa_str_equal(call->account, id))
            return true;
    return false;
}

static void await_a_settlement(ledger *self)
{
    struct timespec until = clock_steady_after(GLANCE_MS);
    pthread_cond_clockwait(&self->settled, &self->lock, CLOCK_MONOTONIC, &until);
}

static bool end_account(ledger *self, proxy_account *account, proxy_account_state state, oa_error *error)
{
    if (account->state != PROXY_ACCOUNT_STATE_LIVE)
        return true;
    account->state = state;
    forget_secret(find_secret(self, account->id));
    for (hold *call = self->holds; call; call = call->next)
        if (oa_str_equal(call->account, account->id))
            call->cut_off = true;
    return account_store_save(self->store, account, 0, error);
}

bool ledger_revoke(ledger *self, oa_str id, oa_arena *arena, proxy_account *account, oa_error *error)
{
    int64_t deadline = clock_steady() + REVOKE_PATIENCE_MS;
    pthread_mutex_lock(&self->lock);
    bool revoked = account_store_get(self->store, id, arena, account, error) &&
                   end_account(self, account, PROXY_ACCOUNT_STATE_REVOKED, error);
    while (revoked && has_calls(self, id) && clock_steady() < deadline)
        await_a_settlement(self);
    revoked = revoked && account_store_get(self->store, id, arena, account, error);
    pthread_mutex_unlock(&self->lock);
    return revoked && account_store_flush(self->store, error);
}

static bool has_lost_its_holder(const proxy_account *account)
{
    return account->terms.holder_pid.set && kill((pid_t)account->terms.holder_pid.value, 0) != 0 && errno == ESRCH;
}

bool ledger_tend(ledger *self, size_t *live, oa_error *error)
{
    oa_arena arena = {0};
    proxy_account_list accounts;
    *live = 0;
    pthread_mutex_lock(&self->lock);
    bool tended = account_store_list(self->store, false, &arena, &accounts, error);
    for (size_t i = 0; tended && i < accounts.count; i++) {
        proxy_account *account = &accounts.items[i];
        proxy_account_state state =
            has_lost_its_holder(account) ? PROXY_ACCOUNT_STATE_REVOKED : state_now(self, account);
        if (state == PROXY_ACCOUNT_STATE_LIVE)
            ++*live;
        else
            tended = end_account(self, account, state, error);
    }
    pthread_mutex_unlock(&self->lock);
    oa_arena_free(&arena);
    return tended && account_store_flush(self->store, error);
}

static int64_t worst_cost(const proxy_account *account, demand most)
{
    return money_worst_cost(&account->terms.prices, most.input_tokens, most.output_tokens * most.choices);
}

static int64_t left_of_budget(const proxy_account *account)
{
    if (!account->terms.budget_nanousd.set)
        return INT64_MAX;
    int64_t used = add_capped(account->spent_nanousd, account->reserved_nanousd);
    return used < account->terms.budget_nanousd.value ? account->terms.budget_nanousd.value - used : 0;
}

static bool has_turns(const proxy_account *account)
{
    return !account->terms.max_turns.set || account->turns < account->terms.max_turns.value;
}

/* Most of a reservation comes back, so a call that does not fit beside others may well fit after them. */
static bool await_room(ledger *self, const hold *call, oa_arena *arena, proxy_account *account, oa_error *error)
{
    for (;; oa_arena_reset(arena)) {
        if (!account_store_get(self->store, call->account, arena, account, error) || !check_live(self, account, error))
            return false;
        if (!has_turns(account) || worst_cost(account, call->most) <= left_of_budget(account) ||
            !has_calls(self, call->account))
            return true;
        if (call->is_cancelled(call->context))
            return oa_fail(error, OA_ERROR_CANCELLED, "the call ended while it waited for room in the budget");
        await_a_settlement(self);
    }
}

/* Lowers the call's output to what is left, unless that would leave it next to none. */
static bool fit_budget(const proxy_account *account, demand *most)
{
    int64_t left = left_of_budget(account);
    if (worst_cost(account, *most) <= left)
        return true;
    int64_t for_output = left - money_worst_cost(&account->terms.prices, most->input_tokens, 0);
    int64_t affordable = for_output < 0 ? 0 : money_output_for(&account->terms.prices, for_output) / most->choices;
    if (affordable < BOUND_LEAST_OUTPUT)
        return false;
    most->output_tokens = affordable < most->output_tokens ? affordable : most->output_tokens;
    return true;
}

static bool explain_refusal(const proxy_account *account, const hold *call, oa_arena *arena, oa_error *error)
{
    if (call->refused_for == PROXY_LIMIT_TURNS)
        return oa_fail(error, OA_ERROR_DENIED, "this token has used its %" PRId64 " turns",
                       account->terms.max_turns.value);
    demand least = call->most;
    least.output_tokens = least.output_tokens < BOUND_LEAST_OUTPUT ? least.output_tokens : BOUND_LEAST_OUTPUT;
    return oa_fail(error, OA_ERROR_DENIED, "the budget of %s has %s left, and this call must reserve at least %s",
                   money_spell(account->terms.budget_nanousd.value, arena).ptr,
                   money_spell(left_of_budget(account), arena).ptr, money_spell(worst_cost(account, least), arena).ptr);
}

static bool decide(ledger *self, proxy_account *account, hold *call, oa_arena *arena, oa_error *error)
{
    proxy_limit limit = !has_turns(account)                ? PROXY_LIMIT_TURNS
                        : fit_budget(account, &call->most) ? 0
                                                           : PROXY_LIMIT_BUDGET;
    if (limit) {
        account->exhausted = limit;
    } else {
        int64_t room = INT64_MAX - account->reserved_nanousd, worst = worst_cost(account, call->most);
        call->nanousd = worst < room ? worst : room;
        account->reserved_nanousd += call->nanousd;
        account->turns++;
    }
    if (!account_store_save(self->store, account, account->terms.rack_id.ptr != NULL, error))
        return false;
    call->refused_for = limit;
    if (limit)
        return explain_refusal(account, call, arena, error);
    call->next = self->holds;
    self->holds = call;
    return true;
}

bool ledger_reserve(ledger *self, hold *call, oa_arena *arena, oa_error *error)
{
    oa_arena scratch = {0};
    proxy_account account;
    pthread_mutex_lock(&self->lock);
    bool reserved = await_room(self, call, &scratch, &account, error) && decide(self, &account, call, arena, error);
    pthread_mutex_unlock(&self->lock);
    oa_arena_free(&scratch);
    return reserved;
}

static void charge_usage(proxy_account *account, const proxy_usage *usage)
{
    proxy_usage *total = &account->usage;
    account->spent_nanousd = add_capped(account->spent_nanousd, money_cost(&account->terms.prices, usage));
    total->input_tokens = add_capped(total->input_tokens, usage->input_tokens);
    total->cache_read_tokens = add_capped(total->cache_read_tokens, usage->cache_read_tokens);
    total->cache_write_tokens = add_capped(total->cache_write_tokens, usage->cache_write_tokens);
    total->output_tokens = add_capped(total->output_tokens, usage->output_tokens);
    total->reasoning_tokens = add_capped(total->reasoning_tokens, usage->reasoning_tokens);
}

static bool book(ledger *self, const hold *call, settlement how, const proxy_usage *usage, oa_arena *arena,
                 oa_error *error)
{
    proxy_account account;
    if (!account_store_get(self->store, call->account, arena, &account, error))
        return false;
    account.reserved_nanousd -= call->nanousd;
    if (how == SETTLE_BY_USAGE)
        charge_usage(&account, usage);
    else if (how == SETTLE_UNREPORTED)
        charge_unreported(&account, call->nanousd);
    else
        account.turns--;
    return account_store_save(self->store, &account, 0, error);
}

void ledger_settle(ledger *self, hold *call, settlement how, const proxy_usage *usage, oa_arena *arena)
{
    oa_error error;
    pthread_mutex_lock(&self->lock);
    if (!book(self, call, how, usage, arena, &error))
        log_error("a call of %s keeps its reservation: %s", call->account.ptr, error.message);
    hold **place = &self->holds;
    while (*place != call)
        place = &(*place)->next;
    *place = call->next;
    pthread_cond_broadcast(&self->settled);
    pthread_mutex_unlock(&self->lock);
}

bool ledger_marks(ledger *self, oa_str id, oa_arena *arena, record_marks *marks, oa_error *error)
{
    pthread_mutex_lock(&self->lock);
    bool found = account_store_marks(self->store, id, arena, marks, error);
    pthread_mutex_unlock(&self->lock);
    return found;
}

bool ledger_mark(ledger *self, oa_str id, int64_t calls, int64_t last_seq, oa_error *error)
{
    pthread_mutex_lock(&self->lock);
    bool marked = account_store_mark(self->store, id, calls, last_seq, error);
    pthread_mutex_unlock(&self->lock);
    return marked;
}
