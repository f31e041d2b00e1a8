#include "engine/proxy/credential.h"

#include "engine/base/keychain.h"

#include <stdlib.h>

#define IN_ENVIRONMENT "env:"
#define IN_KEYCHAIN "key:"

oa_str credential_in_environment(oa_str reference)
{
    if (!oa_str_starts_with(reference, IN_ENVIRONMENT))
        return (oa_str){0};
    oa_str value = oa_str_trim(oa_cstr(getenv(reference.ptr + strlen(IN_ENVIRONMENT))));
    return value.len > 0 ? value : (oa_str){0};
}

bool credential_find(const char *home, oa_str reference, oa_arena *arena, oa_str *secret, oa_error *error)
{
    if (oa_str_starts_with(reference, IN_KEYCHAIN))
        return keychain_get(home, reference.ptr + strlen(IN_KEYCHAIN), arena, secret, error);
    if (!oa_str_starts_with(reference, IN_ENVIRONMENT))
        return oa_fail(error, OA_ERROR_INVALID, "a credential is named as env:VARIABLE or key:NAME");
    *secret = oa_str_copy(arena, credential_in_environment(reference));
    return secret->ptr || oa_fail(error, OA_ERROR_NOT_FOUND, "the environment variable %s is not set",
                                  reference.ptr + strlen(IN_ENVIRONMENT));
}

static const char *key_of_rack(oa_str rack_id, oa_arena *arena)
{
    return oa_str_format(arena, "write-%.*s", OA_STR_ARG(rack_id)).ptr;
}

bool credential_hand_over_rack(const char *home, oa_str rack_id, oa_str token, oa_arena *arena, oa_error *error)
{
    return keychain_set(home, key_of_rack(rack_id, arena), token, error);
}

void credential_withdraw_rack(const char *home, oa_str rack_id, oa_arena *arena)
{
    oa_error had_none;
    keychain_remove(home, key_of_rack(rack_id, arena), &had_none);
}

bool credential_of_rack(const char *home, oa_str rack_id, oa_arena *arena, oa_str *token, oa_error *error)
{
    if (keychain_get(home, key_of_rack(rack_id, arena), arena, token, error))
        return true;
    if (error->kind == OA_ERROR_NOT_FOUND)
        oa_error_set(error, OA_ERROR_CONFLICT, "the proxy has no write token for %.*s: run `conifer recorder arm %.*s`",
                     OA_STR_ARG(rack_id), OA_STR_ARG(rack_id));
    return false;
}
