/* proxy.db: the accounts. For one thread at a time, but for store_flush(). */
#ifndef ENGINE_PROXY_STORE_H
#define ENGINE_PROXY_STORE_H

#include "proxy_types.h"

typedef struct account_store account_store;

/* How much of an account's history its rack has heard of, as turns or as gaps. */
typedef struct record_mark {
    oa_str account;
    int64_t owed; /* calls that it has not */
    int64_t last_seq;
} record_mark;

typedef struct record_marks {
    OA_LIST_OF(record_mark);
} record_marks;

account_store *account_store_open(const char *home, oa_error *error);
void account_store_close(account_store *self);

/* A write survives the death of the process at once, and that of the machine after this. */
bool account_store_flush(account_store *self, oa_error *error);

/* Gives the account its id. */
bool account_store_add(account_store *self, proxy_account *account, oa_str token_hash, oa_arena *arena,
                       oa_error *error);

/* `new_calls` are added to those that its rack is owed. */
bool account_store_save(account_store *self, const proxy_account *account, int64_t new_calls, oa_error *error);

/* OA_ERROR_NOT_FOUND if there is none. */
bool account_store_get(account_store *self, oa_str id, oa_arena *arena, proxy_account *account, oa_error *error);
bool account_store_find(account_store *self, oa_str token_hash, oa_arena *arena, proxy_account *account,
                        oa_error *error);

/* Newest first: all of them, or those that are live or hold a reservation. */
bool account_store_list(account_store *self, bool all, oa_arena *arena, proxy_account_list *accounts, oa_error *error);

/* Those of the accounts whose racks are owed something, or that of `id` alone if it is given. */
bool account_store_marks(account_store *self, oa_str id, oa_arena *arena, record_marks *marks, oa_error *error);
bool account_store_mark(account_store *self, oa_str id, int64_t calls, int64_t last_seq, oa_error *error);

#endif
