/* The secrets that the proxy spends on its callers' behalf. */
#ifndef ENGINE_PROXY_CREDENTIAL_H
#define ENGINE_PROXY_CREDENTIAL_H

#include "oa/error.h"

/* Looks up `env:VARIABLE` or `key:NAME`. One that is missing or empty is OA_ERROR_NOT_FOUND. */
bool credential_find(const char *home, oa_str reference, oa_arena *arena, oa_str *secret, oa_error *error);

/* The value of an `env:` reference; absent if it has none, or is another kind. */
oa_str credential_in_environment(oa_str reference);

/* A rack's write token reaches the proxy through the keychain, so the two need not run at the same time. */
bool credential_hand_over_rack(const char *home, oa_str rack_id, oa_str token, oa_arena *arena, oa_error *error);
void credential_withdraw_rack(const char *home, oa_str rack_id, oa_arena *arena);

/* OA_ERROR_CONFLICT if none was handed over. */
bool credential_of_rack(const char *home, oa_str rack_id, oa_arena *arena, oa_str *token, oa_error *error);

#endif
