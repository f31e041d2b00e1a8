/*
 * The accounts of the tokens, and the one rule: under a budget, what is spent plus what is held for calls in flight
 * never passes it. Any thread may call.
 */
#ifndef ENGINE_PROXY_LEDGER_H
#define ENGINE_PROXY_LEDGER_H

#include "engine/base/clock.h"
#include "engine/proxy/bound.h"
#include "engine/proxy/store.h"

#define LEDGER_TOKEN_PREFIX "sk-conifer-"

typedef struct ledger ledger;

/* What the last proxy still held when it died counts as spent. */
ledger *ledger_open(const char *home, wall_clock *clock, oa_error *error);
void ledger_close(ledger *self);

/* The request's secret is kept in memory alone. Leaves `minted->url` unset. */
bool ledger_mint(ledger *self, const proxy_mint_request *request, oa_arena *arena, proxy_minted_token *minted,
                 oa_error *error);

/* The secret that came with a live account's terms; absent if none did, or the proxy has restarted since. */
oa_str ledger_secret(ledger *self, oa_str id, oa_arena *arena);

/* OA_ERROR_UNAUTHENTICATED unless the token is live. */
bool ledger_authenticate(ledger *self, oa_str token, oa_arena *arena, proxy_account *account, oa_error *error);

bool ledger_get(ledger *self, oa_str id, oa_arena *arena, proxy_account *account, oa_error *error);
bool ledger_list(ledger *self, bool all, oa_arena *arena, proxy_account_list *accounts, oa_error *error);

/* Cuts off the account's calls, and waits a few seconds for them to settle. */
bool ledger_revoke(ledger *self, oa_str id, oa_arena *arena, proxy_account *account, oa_error *error);

/* Ends the tokens whose time is up or whose holder is gone, and syncs the file. Counts those that are left. */
bool ledger_tend(ledger *self, size_t *live, oa_error *error);

/* A call's place in the ledger. The caller fills the first four members. */
typedef struct hold {
    oa_str account;
    demand most; /* its output is lowered to what the budget buys */
    bool (*is_cancelled)(void *context);
    void *context;

    int64_t nanousd;
    proxy_limit refused_for;
    _Atomic bool cut_off; /* the token has ended, and so must the call */
    struct hold *next;
} hold;

/*
 * Holds the most that the call can cost. If that does not fit, it first waits for the account's other calls to settle.
 * Past a limit it fails with OA_ERROR_DENIED and sets `refused_for`. After either of those, the account's rack is owed
 * a turn.
 */
bool ledger_reserve(ledger *self, hold *call, oa_arena *arena, oa_error *error);

typedef enum settlement {
    SETTLE_BY_USAGE,
    SETTLE_UNREPORTED,  /* it costs what was held */
    SETTLE_TURNED_AWAY, /* it costs nothing, and is no turn */
} settlement;

void ledger_settle(ledger *self, hold *call, settlement how, const proxy_usage *usage, oa_arena *arena);

/* As in store.h. */
bool ledger_marks(ledger *self, oa_str id, oa_arena *arena, record_marks *marks, oa_error *error);
bool ledger_mark(ledger *self, oa_str id, int64_t calls, int64_t last_seq, oa_error *error);

#endif
