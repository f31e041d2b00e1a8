/* serve.json: where the Host of a home listens. */
#ifndef ENGINE_CONFIG_ADDRESS_H
#define ENGINE_CONFIG_ADDRESS_H

#include "control_types.h"

/* Only for the holder of the home's lock. `token` may be absent; it goes in the keychain, never in serve.json. */
bool address_publish(const char *home, const control_address *address, oa_str token, oa_arena *arena, oa_error *error);
void address_withdraw(const char *home, oa_arena *arena);

/* OA_ERROR_UNAVAILABLE if no Host is listening, even where a crash has left the file. */
bool address_find(const char *home, oa_arena *arena, control_address *address, oa_error *error);

/* The bearer token that the running Host requires, wherever it got it from; absent if it requires none. */
bool address_find_token(const char *home, oa_arena *arena, oa_str *token, oa_error *error);

#endif
