#include "engine/config/address.h"

#include "engine/base/durable.h"
#include "engine/base/home.h"
#include "engine/base/keychain.h"
#include "oa/file.h"

#include <unistd.h>

#define LARGEST_FILE 65536
#define TOKEN_IN_USE_KEY "token-in-use"

static const char *path_in(const char *home, oa_arena *arena)
{
    return oa_str_format(arena, "%s/serve.json", home).ptr;
}

bool address_publish(const char *home, const control_address *address, oa_str token, oa_arena *arena, oa_error *error)
{
    if (token.ptr && !keychain_set(home, TOKEN_IN_USE_KEY, token, error))
        return false;
    oa_str text = oa_str_format(arena, "%s\n", control_address_encode(address, arena).ptr);
    return durable_replace(path_in(home, arena), text, 0600, error);
}

void address_withdraw(const char *home, oa_arena *arena)
{
    oa_error had_none;
    unlink(path_in(home, arena));
    keychain_remove(home, TOKEN_IN_USE_KEY, &had_none);
}

bool address_find(const char *home, oa_arena *arena, control_address *address, oa_error *error)
{
    /* Without this check, credentials could go to whichever program has since taken a dead Host's port. */
    if (!home_is_locked(home))
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "no Host is running in %s; start one with `conifer serve`", home);
    const char *path = path_in(home, arena);
    oa_str text;
    if (oa_file_read(path, LARGEST_FILE, arena, &text, error))
        return control_address_decode(text, arena, address, error) || oa_fail_context(error, "%s", path);
    if (error->kind == OA_ERROR_NOT_FOUND)
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "the Host in %s is starting or stopping; try again", home);
    return false;
}

bool address_find_token(const char *home, oa_arena *arena, oa_str *token, oa_error *error)
{
    *token = (oa_str){0};
    return keychain_get(home, TOKEN_IN_USE_KEY, arena, token, error) || error->kind == OA_ERROR_NOT_FOUND;
}
